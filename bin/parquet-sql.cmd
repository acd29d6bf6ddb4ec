@echo off
rem Opens a SQL shell on Parquet files; see docs\shell.md. In a clone it first builds the jars if they are missing.
setlocal
set "root=%~dp0.."
set "jars=%root%\lib\*"
if not exist "%root%\pom.xml" goto run

set "jars=%root%\driver\target\parquet-jdbc-all.jar;%root%\shell\target\lib\*"
if exist "%root%\shell\target\lib\parquet-shell.jar" goto run
echo Building the driver; the first time takes a few minutes. 1>&2
call mvn --batch-mode --quiet -Dquick -Dmaven.test.skip -f "%root%\pom.xml" -pl shell -am package 1>&2
if errorlevel 1 exit /b 1

:run
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
"%java%" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow ^
    "-Dparquet.samples=%root%\samples" %JAVA_OPTS% ^
    -cp "%jars%" io.parquetjdbc.shell.Shell %*
exit /b %errorlevel%
