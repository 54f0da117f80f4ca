<?xml version="1.0" encoding="UTF-8"?>
<!-- Imports the user's stylesheet, and adds the functions that must keep their arguments' types. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:docmill="urn:docmill:xslt" xmlns:exsl="http://exslt.org/common"
    xmlns:func="http://exslt.org/functions" extension-element-prefixes="func">

  <xsl:import href="{main}"/>

  <func:function name="docmill:ifElse">
    <xsl:param name="condition"/>
    <xsl:param name="then"/>
    <xsl:param name="else"/>
    <xsl:choose>
      <xsl:when test="$condition"><func:result select="$then"/></xsl:when>
      <xsl:otherwise><func:result select="$else"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <func:function name="docmill:text">
    <xsl:param name="value"/>
    <xsl:choose>
      <xsl:when test="exsl:object-type($value) = 'number'">
        <func:result select="docmill:decimal($value)"/>
      </xsl:when>
      <xsl:otherwise><func:result select="$value"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- lxml cannot hand a root node to Python, so a root is replaced by its children. -->
  <func:function name="docmill:nodes">
    <xsl:param name="value"/>
    <xsl:variable name="nodes" select="exsl:node-set($value)"/>
    <func:result select="$nodes[..] | $nodes[not(..)]/node()"/>
  </func:function>

  <func:function name="docmill:hasSameNodes">
    <xsl:param name="one"/>
    <xsl:param name="other"/>
    <func:result select="count($one) = count($other) and count($one) = count($one | $other)"/>
  </func:function>
</xsl:stylesheet>
