# shellcheck shell=sh
# How both launchers start the JVM. They source this, and give it $java and fail.

java_release() {
  echo "$(dirname -- "$(readlink -f -- "$java" 2>/dev/null || echo "$java")")/../release"
}

# The smaller of the machine's memory and the container's limit, in MiB. Empty if neither shows.
memory_mib() {
  {
    sed -n 's/^MemTotal: *\([0-9]*\) kB/\1 1024/p' /proc/meminfo
    sed 's/$/ 1048576/' /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes
  } | awk '/^[0-9]/ && (!least || $1 / $2 < least) { least = int($1 / $2) } END { print least }'
}

# Whether these arguments of `serve`, or the config file that they name, go beyond a list of addresses.
finds_a_fleet() {
  sources='' config='' previous=''
  for argument; do
    case $argument in
      --admin | --admin=*) sources="$sources admin" ;;
      --targets | --targets=* | --kube | --kube=*) sources="$sources targets" ;;
      --config=*) config=${argument#*=} ;;
    esac
    [ "$previous" != --config ] || config=$argument
    previous=$argument
  done
  # Only a regular file, since a pipe can be read just once.
  if [ -f "$config" ]; then
    sources="$sources $(LC_ALL=C sed -nE 's/^"?(admin|targets|kubernetes)"? *:.*/\1/p' <"$config")" || true
  fi 2>/dev/null
  case $sources in
    *targets* | *kubernetes*) return 0 ;;
    *admin*) return 1 ;;
  esac
}

# Sets $size for the arguments of afterack.
choose_size() {
  size=small
  case ${1:-} in
    check | snapshot) size=once ;;
    bench) case ${2:-} in fleet | prometheus) size=fleet ;; esac ;;
    serve)
      # The optimising compiler and G1 take memory of their own, which a small container lacks.
      if finds_a_fleet "$@" && [ "${memory:-1024}" -ge 1024 ]; then size=fleet; fi
      case ${AFTERACK_SIZE:-} in
        '') ;;
        small | fleet) size=$AFTERACK_SIZE ;;
        *) fail "AFTERACK_SIZE: $AFTERACK_SIZE (expected: small or fleet)" ;;
      esac
      ;;
  esac
}

# Where the kernel gives them on request. Elsewhere the flag is of no use, or prints a warning.
huge_pages() {
  if grep -qs '\[madvise]' /sys/kernel/mm/transparent_hugepage/enabled; then
    echo -XX:+UseTransparentHugePages
  fi
}

# Sets $flags for the arguments of afterack. JAVA_OPTS comes last, and so wins.
choose_flags() {
  memory=$(memory_mib 2>/dev/null) || true
  choose_size "$@"
  # The JVM gives the heap the first share below about 416 MiB, where its own code needs most of
  # the memory, and the second above.
  share=65
  compiler='-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m'
  case $size in
    small)
      # gRPC's pool would set megabytes of buffers aside for one connection.
      heap='-Xms16m -Dio.grpc.netty.shaded.io.grpc.netty.useCustomAllocator=false
        -Dio.grpc.netty.shaded.io.netty.allocator.type=unpooled'
      collector='-XX:+UseSerialGC -XX:NewRatio=4 -XX:MinHeapFreeRatio=20 -XX:MaxHeapFreeRatio=40'
      ;;
    once)
      # Nearly all that is read stays to the end, so growing the heap by steps would only take time.
      heap=$(huge_pages) collector=-XX:+UseSerialGC
      ;;
    fleet)
      heap="-Xms128m $(huge_pages)"
      # Inlining takes most of the compiler's time, and it compiles anew just when a push comes.
      compiler='-XX:FreqInlineSize=100 -XX:InlineSmallCode=1000 -XX:MaxInlineLevel=8'
      if [ "${memory:-0}" -ge 1536 ] && [ "$memory" -le 2048 ]; then share=78; fi
      # A small young generation keeps pauses short. G1 would double the heap whenever they add
      # up; here it grows with its live size alone.
      collector='-XX:+UseG1GC -XX:MaxGCPauseMillis=50 -XX:G1HeapRegionSize=2m
        -Xmn96m -XX:MaxTenuringThreshold=3
        -XX:GCTimeRatio=1 -XX:+UnlockExperimentalVMOptions -XX:G1ExpandByPercentOfAvailable=0
        -XX:MinHeapFreeRatio=15 -XX:MaxHeapFreeRatio=20 -XX:G1ReservePercent=5
        -XX:G1MixedGCLiveThresholdPercent=90 -XX:G1HeapWastePercent=2
        -XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=88
        -XX:+ExplicitGCInvokesConcurrent -Dafterack.collectEverySeconds=120'
      ;;
  esac
  case " ${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} " in
    *-XX:+Use*GC\ *) collector='' ;;
  esac
  # Above 32 GiB every reference would take twice the room.
  heap="$heap -XX:MinRAMPercentage=30 -XX:MaxRAMPercentage=$share -XX:ErgoHeapSizeLimit=30g"
  flags="$collector $heap $compiler ${JAVA_OPTS:-}"
}

# Sets $archive to the classes that `check` loads from this jar, parsed ahead of time, to shorten
# its start. The first call makes the file beside the jar. It is empty where that cannot be done.
find_class_archive() {
  archive=''
  [ "$size" = once ] || return 0
  # An archive fits one jar and one JVM, and the JVM ignores any other.
  key=$({ echo "$1" && cat -- "$(java_release)"; } 2>/dev/null | cksum)
  made=${1%.jar}-${key%% *}.jsa
  if [ -w "${1%/*}" ] && [ -z "$(find "$made" -newer "$1" 2>/dev/null)" ]; then
    make_class_archive "$1" "$made" </dev/null >/dev/null 2>&1 || true
  fi
  if [ -s "$made" ] && [ -r "$made" ]; then archive=$made; fi
}

# Leaves an empty file if this JVM cannot make one, so that it is tried only once.
make_class_archive() {
  if echo '{"configs": [{"dynamic_active_clusters": [{"cluster": {"name": "a", "type": "EDS"},
      "last_updated": "2024-01-01T00:00:00Z"}]}, {"dynamic_endpoint_configs": [{"endpoint_config":
      {"cluster_name": "a", "endpoints": [{"lb_endpoints": [{}, {}]}]}}]}]}' |
    (unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS && exec "$java" -XX:+UseSerialGC \
      -XX:TieredStopAtLevel=1 -Xmx128m "-XX:ArchiveClassesAtExit=$2.$$" -jar "$1" check -) &&
    mv -f -- "$2.$$" "$2"; then return; fi
  rm -f -- "$2.$$" "$2" && touch -- "$2"
}

# Becomes Afterack, given its jar and arguments.
run_jar() {
  jar=$1
  shift
  choose_flags "$@"
  find_class_archive "$jar"
  # glibc would keep what each thread has freed.
  if [ "$size" = small ]; then
    export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-1}" MALLOC_TRIM_THRESHOLD_="${MALLOC_TRIM_THRESHOLD_:-65536}"
  else
    export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"
  fi
  set -f
  # shellcheck disable=SC2086
  exec "$java" ${archive:+"-XX:SharedArchiveFile=$archive" -Xlog:cds*=off} $flags -jar "$jar" "$@"
}
