<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="tiles" tilewidth="16" tileheight="16" tilecount="32" columns="8">
 <image source="tiles.png" width="128" height="64"/>
 <tile id="4">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="4" duration="700"/>
   <frame tileid="5" duration="700"/>
  </animation>
 </tile>
 <tile id="17">
  <animation>
   <frame tileid="17" duration="400"/>
   <frame tileid="18" duration="200"/>
  </animation>
 </tile>
 <tile id="21">
  <animation>
   <frame tileid="21" duration="200"/>
   <frame tileid="22" duration="200"/>
  </animation>
 </tile>
</tileset>
