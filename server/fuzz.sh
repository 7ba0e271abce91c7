#!/bin/sh
# Fuzzes Afterack's parsers with Jazzer: server/fuzz.sh [SECONDS [TARGET...]]
# The corpus and each input that fails stay in server/target/fuzz. An input's first line is its target.
set -eu

cd "$(dirname -- "$0")/.."
seconds=${1:-600}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- dump dump-edits stats clusters certs snapshot-edits gates config targets
work=$PWD/server/target/fuzz
seeds=$PWD/server/src/test/resources/dev/afterack/server/fuzz

# FUZZ_CLASSPATH names classes that are built already, and Jazzer's jars.
if [ -z "${FUZZ_CLASSPATH:-}" ]; then
  ./mvnw -B -q -Dquick -DskipTests -pl server -am package
  for artifact in jazzer jazzer-api; do
    ./mvnw -B -q -N dependency:copy "-Dartifact=com.code-intelligence:$artifact:0.30.0" \
      "-DoutputDirectory=$work"
  done
  FUZZ_CLASSPATH="$PWD/server/target/test-classes:$PWD/server/target/afterack.jar:$work/*"
fi

mkdir -p "$work/corpus"
cd "$work"
for target; do
  echo "$target" >"corpus/$target"
  # Any bytes are edits. With few of them, the fuzzer would prefer the quicker targets.
  case $target in *-edits)
    for n in $(seq 50); do head -c 30 /dev/urandom | cat "corpus/$target" - >"corpus/$target-$n"; done ;;
  esac
  for seed in "$seeds/$target"/*; do
    [ ! -f "$seed" ] || cat "corpus/$target" "$seed" >"corpus/$target-${seed##*/}"
  done
done

# These look for attacks on parts that no parser uses, and take minutes to hook into the JDK.
unused=
for detector in BigDecimal ClojureLangHooks Deserialization ExpressionLanguageInjection \
  FilePathTraversal LdapInjection NamingContextLookup OsCommandInjection \
  ReflectiveCall RegexInjection RegexRoadblocks ScriptEngineInjection \
  ServerSideRequestForgery SqlInjection TemplateInjection UnsafeSanitizer \
  XPathInjection XmlParserSsrfGuidance; do
  unused=${unused:+$unused:}com.code_intelligence.jazzer.sanitizers.$detector
done

# With a hosts file, no name that the fuzzer makes up is sent to a resolver.
: >hosts
exec nice java -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djdk.net.hosts.file=hosts \
  "-Dtargets=$*" -cp "$FUZZ_CLASSPATH" com.code_intelligence.jazzer.Jazzer \
  --target_class=dev.afterack.server.fuzz.FuzzTargets --keep_going=50 \
  '--instrumentation_includes=dev.afterack.**' '--custom_hook_includes=dev.afterack.**' \
  "--disabled_hooks=$unused" \
  "-max_total_time=$seconds" -max_len=32768 -timeout=120 corpus
