; Offers Tidemark under "Open with" for JSON files, without making it their default app.

!macro customInstall
  WriteRegStr SHCTX "Software\Classes\Tidemark.Pipeline\shell\open\command" "" '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "%1"'
  WriteRegStr SHCTX "Software\Classes\.json\OpenWithProgids" "Tidemark.Pipeline" ""
!macroend

!macro customUnInstall
  DeleteRegValue SHCTX "Software\Classes\.json\OpenWithProgids" "Tidemark.Pipeline"
  DeleteRegKey SHCTX "Software\Classes\Tidemark.Pipeline"
!macroend
