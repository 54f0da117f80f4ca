<?xml version="1.0" encoding="UTF-8"?>
<!-- Sample data: a ferry line's complaints desk. Everyone and everything in it is fictional. -->
<complaints desk="passenger service">
  <complaint number="C-101" received="2024-03-04">
    <route>Oslo to Kiel</route>
    <subject>Cabin heating failed overnight</subject>
    <message>Mia Roth wrote from Oslo that her cabin had no heating. Roth asked for a refund.</message>
  </complaint>
  <complaint number="C-102" received="2024-05-19">
    <route>Kiel to Oslo</route>
    <subject>Bicycle damaged on the car deck</subject>
    <message>Daniel Okafor found his bicycle bent on arrival in Norway. His insurer, Allianz, wants a damage report.</message>
  </complaint>
  <!-- The deliberate mistake: this date breaks the shapes. -->
  <complaint number="C-103" received="last Tuesday">
    <route>Oslo to Copenhagen</route>
    <subject>Missed train after late arrival</subject>
    <message>The ferry arrived in Copenhagen two hours late, so Sofia Marino missed her train to Hamburg.</message>
  </complaint>
</complaints>
