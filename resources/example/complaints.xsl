<?xml version="1.0" encoding="UTF-8"?>
<!-- Turns each complaint and each reply into a document with named fields. -->
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:ama="xalan://com.ibm.es.ama.zing.converter.converters.xslt.AmaExtensions"
    exclude-result-prefixes="ama">

  <xsl:param name="language"/>

  <xsl:template match="/*">
    <documentList>
      <xsl:apply-templates select="complaint | reply"/>
    </documentList>
  </xsl:template>

  <!-- Documents with one group-id join, even from different files. -->
  <xsl:template match="complaint">
    <document url="{ama:documentUrl()}?row={position()}" group-id="{@number}">
      <content name="number"><xsl:value-of select="@number"/></content>
      <content name="date"><xsl:value-of select="@received"/></content>
      <content name="language"><xsl:value-of select="$language"/></content>
      <content name="route"><xsl:value-of select="route"/></content>
      <content name="title"><xsl:value-of select="subject"/></content>
      <content name="text"><xsl:value-of select="message"/></content>
    </document>
  </xsl:template>

  <xsl:template match="reply">
    <document url="{ama:documentUrl()}?row={position()}" group-id="{@number}">
      <content name="reply"><xsl:value-of select="message"/></content>
    </document>
  </xsl:template>
</xsl:stylesheet>
