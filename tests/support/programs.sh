# shellcheck shell=bash
# Finds the programs that the tests need, and fetches the missing ones.
#
# Servers are unpacked into a cache and not installed, which would start them for the whole host.

readonly CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/hookgate-tests
export CLUSTER_TOOLS=${CLUSTER_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/test-cluster}
export PATH=$CACHE/bin:$CLUSTER_TOOLS/bin:$PATH:/usr/sbin

readonly SKIPPED=77 SKIP_REASON=$CACHE/skip-reason

# skip REASON: ends the tier, saying what it lacks and how to get it.
skip() {
    mkdir -p "$CACHE"
    echo "$*" | tee "$SKIP_REASON" >&2
    exit "$SKIPPED"
}

# Prints where a program comes from: HOW PACKAGE.
origin() {
    case $1 in
    actionlint | cargo-deny | mypy | oauth2-proxy | ruff | shellcheck | traefik) echo conda "$1" ;;
    helm) echo conda kubernetes-helm ;;
    kubectl) echo conda kubernetes-client ;;
    weed) echo conda seaweedfs ;;
    lua5.1 | nginx | prometheus) echo unpack "$1" ;;
    promtool) echo unpack prometheus ;;
    chromium | git | openssl) echo apt "$1" ;;
    chromedriver) echo apt chromium-driver ;;
    pkill) echo apt procps ;;
    esac
}

# need PROGRAM...: puts each on PATH, or skips the tier.
need() {
    local program how package
    mkdir -p "$CACHE/bin"
    for program; do
        ! command -v "$program" >/dev/null || continue
        read -r how package < <(origin "$program")
        echo "fetching $package"
        "fetch_$how" "$package" "$program"
    done
}

# Each program gets an environment of its own, because two may need different versions of Python.
fetch_conda() {
    command -v micromamba >/dev/null || skip "needs $1: install it, or micromamba to have it fetched from conda-forge"
    if ! micromamba create -q -y -p "$CACHE/programs/$2" --override-channels -c conda-forge "$1"; then
        skip "needs $1, which micromamba could not fetch: install it"
    fi
    ln -sf "../programs/$2/bin/$2" "$CACHE/bin/"
}

apt_update() {
    if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
        skip "needs $1: install it, or run as root on Debian to have it fetched"
    fi
    [[ -n ${APT_UPDATED:-} ]] || apt-get update -qq
    APT_UPDATED=1
}

fetch_apt() {
    apt_update "$1"
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$1" >/dev/null
}

fetch_unpack() {
    apt_update "$1"
    (cd "$CACHE" && apt-get download -qq -o APT::Sandbox::User=root "$1" &&
        dpkg-deb -x "$1"_*.deb debian && rm "$1"_*.deb)
    find "$CACHE"/debian/usr/*bin -maxdepth 1 -type f -exec ln -sf {} "$CACHE/bin/" \;
}

# Puts first on PATH a python3 that has the libraries that the detectors and OTLP are checked against.
# They are pinned, because each version makes other values and knows other countries.
need_python_oracles() {
    local oracles=$CACHE/oracles
    [[ -x $oracles/bin/pip ]] || python3 -m venv "$oracles" || skip "needs python3 with its venv module"
    "$oracles/bin/pip" install -q --disable-pip-version-check Faker==40.83.0 python-stdnum==2.2 opentelemetry-proto==1.45.2
    export PATH=$oracles/bin:$PATH
}

# Puts PostgreSQL's server programs on PATH. Debian keeps them in a folder for each version.
need_postgres() {
    command -v initdb >/dev/null && return
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || fetch_apt postgresql
    PATH=$PATH:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
}

# Makes sure that tests/cluster/cluster can start nodes here, or skips the tier.
need_own_cluster() {
    local instead="or set TEST_KUBECONFIG and TEST_IMAGE (docs/testing.md)"
    [[ -z ${TEST_KUBECONFIG:-} ]] || skip "needs the tests' own cluster: unset TEST_KUBECONFIG"
    ((EUID == 0)) || skip "the test cluster needs root: run as root, $instead"
    [[ -d /sys/fs/cgroup/memory ]] || skip "the test cluster needs cgroup v1: use such a host, $instead"
    command -v apt-get >/dev/null || skip "the test cluster needs Debian: use such a host, $instead"
    command -v micromamba >/dev/null || skip "the test cluster needs micromamba: install it, $instead"
    tests/cluster/cluster install
}
