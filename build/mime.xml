<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tidemark+json">
    <comment>Tidemark pipeline</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.tidemark.json"/>
  </mime-type>
</mime-info>
