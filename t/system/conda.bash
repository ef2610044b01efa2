# The programs that the tests take from conda-forge.
# shellcheck shell=bash

# conda_programs FOLDER PROGRAM PACKAGE...: installs them there, unless that program is, and puts them on PATH
conda_programs() {
	if [ ! -x "$1/bin/$2" ]; then
		command -v micromamba >/dev/null || { echo "put micromamba on PATH, to install $2" && false; }
		micromamba create -y -q -p "$1" -c conda-forge "${@:3}"
	fi
	export PATH=$1/bin:$PATH
}

# The oldest Spark that is supported, with its oldest Python. SPARK_PREFIX names another such folder.
# It compiles the file systems of t/system into $CLASSES.
use_spark() {
	local prefix=${SPARK_PREFIX:-$ROOT/build/spark}
	conda_programs "$prefix" spark-submit 'pyspark=3.5' 'python=3.8' 'openjdk=17'
	export PYSPARK_PYTHON=$prefix/bin/python SPARK_LOCAL_IP=127.0.0.1 SPARK_SCALA_VERSION=2.13
	[ ! -d "$prefix/lib/jvm" ] || export JAVA_HOME=$prefix/lib/jvm
	SPARK_HOME=$("$PYSPARK_PYTHON" -c 'import pyspark; print(pyspark.__path__[0])')
	export SPARK_HOME CLASSES=$BATS_FILE_TMPDIR/classes
	javac -proc:none -d "$CLASSES" -cp "$SPARK_HOME/jars/*" "$ROOT"/t/system/*.java
}
