@echo off
rem Double-click to set the bot up and run it. "start.bat doctor" and so on run the other commands.
setlocal
cd /d "%~dp0"
set RESULT=1
if not exist requirements.txt goto not_unpacked

set NEW_ENOUGH=-c "import sys; sys.exit(sys.version_info < (3, 11))"
venv\Scripts\python.exe %NEW_ENOUGH% >nul 2>&1
if %errorlevel%==0 goto install
set PYTHON=py -3
%PYTHON% %NEW_ENOUGH% >nul 2>&1
if %errorlevel%==0 goto create
set PYTHON=python
%PYTHON% %NEW_ENOUGH% >nul 2>&1
if %errorlevel%==0 goto create
echo The bot needs Python 3.11 or later. Install it from https://www.python.org/downloads/ and try again.
goto end

:not_unpacked
echo Right-click the ZIP file, choose Extract All, and open start.bat in the new folder.
goto end

:create
echo Setting up. This takes a minute or two, the first time only.
%PYTHON% -m venv --clear venv
if not %errorlevel%==0 goto end

:install
venv\Scripts\python.exe -m pip install --quiet --disable-pip-version-check -r requirements.txt
if not %errorlevel%==0 goto end
venv\Scripts\python.exe main.py %*
set RESULT=%errorlevel%

:end
rem After a double-click, the window would close before an error could be read.
if "%~1"=="" pause
exit /b %RESULT%
