<?xml version="1.0" encoding="UTF-8"?>
<!-- Imports the user's stylesheet, and gives it the ama: functions that tell about its input. -->
<xsl:stylesheet version="3.0" default-mode="{mode}"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:ama="xalan://com.ibm.es.ama.zing.converter.converters.xslt.AmaExtensions">

  <xsl:import href="{main}"/>

  <xsl:param name="docmill-url"/>
  <xsl:param name="docmill-group-id"/>
  <xsl:param name="docmill-metadata"/>
  {tables}

  <xsl:function name="ama:documentUrl"><xsl:sequence select="$docmill-url"/></xsl:function>
  <xsl:function name="ama:documentGroupId"><xsl:sequence select="$docmill-group-id"/></xsl:function>
  <xsl:function name="ama:groupId"><xsl:sequence select="$docmill-group-id"/></xsl:function>
  <xsl:function name="ama:metaCrawlData">
    <xsl:sequence select="parse-xml-fragment($docmill-metadata)/*"/>
  </xsl:function>
</xsl:stylesheet>
