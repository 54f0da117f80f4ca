<?xml version="1.0" encoding="UTF-8"?>
<!-- Imports the user's stylesheet, and adds the functions that must keep their arguments' types. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:docmill="urn:docmill:xslt" xmlns:exsl="http://exslt.org/common"
    xmlns:dyn="http://exslt.org/dynamic"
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

  <func:function name="docmill:concat">
    <xsl:param name="nodes"/>
    <xsl:param name="separator"/>
    <xsl:variable name="joined">
      <xsl:for-each select="exsl:node-set($nodes)">
        <xsl:if test="position() > 1"><xsl:value-of select="$separator"/></xsl:if>
        <xsl:value-of select="."/>
      </xsl:for-each>
    </xsl:variable>
    <func:result select="string($joined)"/>
  </func:function>

  <!-- lxml cannot hand a root node to Python, so in the next three its children stand for it. -->
  <func:function name="docmill:nodeToStr">
    <xsl:param name="nodes"/>
    <xsl:param name="pretty"/>
    <xsl:param name="preamble"/>
    <xsl:variable name="first" select="exsl:node-set($nodes)[1]"/>
    <func:result select="docmill:serialize($first[..] | $first[not(..)]/node(), $pretty, $preamble)"/>
  </func:function>

  <func:function name="docmill:set">
    <xsl:param name="key"/>
    <xsl:param name="value"/>
    <xsl:variable name="type" select="exsl:object-type($value)"/>
    <xsl:choose>
      <xsl:when test="$type = 'RTF' or $type = 'node-set' and count($value) = 1 and not($value/..)">
        <func:result select="docmill:store($key, exsl:node-set($value)/node(), true())"/>
      </xsl:when>
      <xsl:otherwise><func:result select="docmill:store($key, $value, false())"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <func:function name="docmill:get">
    <xsl:param name="key"/>
    <xsl:choose>
      <xsl:when test="docmill:is-tree($key)">
        <xsl:variable name="tree"><xsl:copy-of select="docmill:stored($key)"/></xsl:variable>
        <func:result select="exsl:node-set($tree)"/>
      </xsl:when>
      <xsl:otherwise><func:result select="docmill:stored($key)"/></xsl:otherwise>
    </xsl:choose>
  </func:function>

  <!-- Copied, since key() fails on a node of a document that Python made. -->
  <func:function name="docmill:split">
    <xsl:param name="text"/>
    <xsl:param name="separator" select="' '"/>
    <xsl:variable name="tree"><xsl:copy-of select="docmill:tokens($text, $separator)/*"/></xsl:variable>
    <func:result select="exsl:node-set($tree)/*"/>
  </func:function>

  <!-- libxslt refuses variables in patterns. In a function, the caller's local ones are hidden. -->
  <func:function name="docmill:global">
    <xsl:param name="docmill:reference"/>
    <func:result select="dyn:evaluate($docmill:reference)"/>
  </func:function>

  <func:function name="docmill:hasSameNodes">
    <xsl:param name="one"/>
    <xsl:param name="other"/>
    <func:result select="count($one) = count($other) and count($one) = count($one | $other)"/>
  </func:function>
</xsl:stylesheet>
