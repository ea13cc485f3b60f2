@echo off
rem Sets up, then runs `crewroom up` with the flags given.
call "%~dp0setup.cmd"
if not "%errorlevel%"=="0" exit /b 1
"%~dp0..\.venv\Scripts\crewroom.exe" up %*
