; Installs for one user, with no administrator. The user's settings and data lie elsewhere and are never touched.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor lzma
Name "Asmeant"
OutFile "dist\Asmeant-${VERSION}-windows-x64.exe"
InstallDir "$LOCALAPPDATA\Programs\Asmeant"

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Asmeant"
!define MUI_ICON "build\work\asmeant\asmeant.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\asmeantw.exe"

!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

; Windows keeps a running program's files locked, and `quit` returns before the app has gone.
!macro RemoveProgram
  nsExec::Exec '"$INSTDIR\asmeant.exe" quit'
  Pop $0
  ${For} $0 1 60
    ClearErrors
    Delete "$INSTDIR\asmeantw.exe"
    ${IfNot} ${Errors}
      ${ExitFor}
    ${EndIf}
    Sleep 500
  ${Next}
  ${If} ${FileExists} "$INSTDIR\asmeantw.exe"
    Abort "Asmeant is still running. Quit it, then try again."
  ${EndIf}
  Delete "$INSTDIR\asmeant.exe"
  Delete "$INSTDIR\LICENCES.txt"
  RMDir /r "$INSTDIR\_internal"
!macroend

Section
  ${If} ${FileExists} "$INSTDIR\asmeant.exe"
    !insertmacro RemoveProgram
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "build\bundle\asmeant\*"
  CopyFiles /SILENT "$INSTDIR\_internal\LICENCES.txt" "$INSTDIR"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Asmeant.lnk" "$INSTDIR\asmeantw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Asmeant"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\asmeantw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Asmeant.lnk"
  DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "Asmeant"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
