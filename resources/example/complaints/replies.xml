<?xml version="1.0" encoding="UTF-8"?>
<!-- A reply has its complaint's number, so the two are joined into one document. -->
<replies>
  <reply number="C-101">
    <message>We have refunded the cabin to Mia Roth, and Siemens has replaced the heating pump.</message>
  </reply>
  <reply number="C-102">
    <message>The damage report went to Daniel Okafor today.</message>
  </reply>
</replies>
