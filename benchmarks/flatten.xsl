<?xml version="1.0" encoding="UTF-8"?>
<!-- The usual oneWEX converter: each child of the root is a numbered document, each element a field. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:ama="xalan://com.ibm.es.ama.zing.converter.converters.xslt.AmaExtensions"
    exclude-result-prefixes="ama">

  <xsl:strip-space elements="*"/>

  <xsl:template match="/*">
    <documentList>
      <xsl:for-each select="*">
        <xsl:variable name="row"><xsl:number/></xsl:variable>
        <document url="{ama:documentUrl()}?row={$row}" group-id="{ama:documentGroupId()}?row={$row}">
          <content name="element-name"><xsl:value-of select="name()"/></content>
          <xsl:apply-templates select="@* | *" mode="field"/>
        </document>
      </xsl:for-each>
    </documentList>
  </xsl:template>

  <xsl:template match="@*" mode="field">
    <content name="@{name()}"><xsl:value-of select="."/></content>
  </xsl:template>

  <xsl:template match="*" mode="field">
    <content name="{name()}"><xsl:value-of select="text()"/></content>
    <xsl:apply-templates select="@* | *" mode="field"/>
  </xsl:template>
</xsl:stylesheet>
