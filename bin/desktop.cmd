@echo off
rem Sets up, adds the desktop app's packages, then runs `crewroom desktop` with the flags given.
call "%~dp0setup.cmd"
if not "%errorlevel%"=="0" exit /b 1
"%~dp0..\.venv\Scripts\python.exe" "%~dp0lib\environment.py" desktop
if not "%errorlevel%"=="0" exit /b 1
"%~dp0..\.venv\Scripts\crewroom.exe" desktop %*
