<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up sample. Put your own files in this folder, and delete this one. -->
<notes>
  <note>
    <title>A late ferry</title>
    <date>2024-03-02</date>
    <text>Mia Roth wrote from Oslo that the morning ferry had left an hour late.</text>
  </note>
  <note>
    <title>The reply</title>
    <date>2024-03-05</date>
    <text>The company thanked Mia Roth for her letter, and refunded the ticket.</text>
  </note>
</notes>
