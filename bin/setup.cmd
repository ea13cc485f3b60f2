@echo off
rem Makes .venv, builds the web app and fetches PostgreSQL. Quick when nothing changed.
setlocal
cd /d "%~dp0.."
set found_python=

for %%p in (".venv\Scripts\python.exe" "py -3" "python") do call :consider %%~p
if not defined found_python (
  echo Crewroom needs Python 3.11 or newer, and there is none on PATH. Install one, then run this again. 1>&2
  exit /b 1
)

%found_python% bin\lib\environment.py run
if not "%errorlevel%"=="0" exit /b 1
.venv\Scripts\python.exe bin\lib\prepare.py
exit /b %errorlevel%

:consider
if defined found_python exit /b 0
%* -c "import sys; sys.exit(min(sys.version_info[:2], (3, 11)) != (3, 11))" >nul 2>nul
if "%errorlevel%"=="0" set "found_python=%*"
exit /b 0
