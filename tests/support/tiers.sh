# shellcheck shell=bash
# The tiers of tests/run. Every cargo command names the whole workspace, so that features
# never differ between them and nothing is compiled twice.

readonly TARGET=${CARGO_TARGET_DIR:-$PWD/target}

# sources PATTERN...: the project's files, committed or not.
sources() { git ls-files --cached --others --exclude-standard -- "$@"; }

tier_lint() {
    need git shellcheck helm ruff mypy actionlint cargo-deny
    local scripts python workflows
    mapfile -t scripts < <(sources '*.sh' .ci/run tests/run tests/cluster/cluster tests/console-speed/run 'tests/support/*' | sort -u)
    mapfile -t python < <(sources '*.py')
    mapfile -t workflows < <(sources '*.github/workflows/*')
    set -x
    cargo fmt --all --check
    shellcheck --external-sources "${scripts[@]}"
    helm lint --strict --quiet charts/*/
    ruff check --no-cache "${python[@]}"
    ruff format --no-cache --check "${python[@]}"
    mypy --strict --ignore-missing-imports --cache-dir "$TARGET/mypy" "${python[@]}"
    actionlint "${workflows[@]}"
    cargo deny --locked --workspace check licenses bans sources
    cargo clippy --locked --workspace --all-targets -- -D warnings
    cargo clippy --locked --workspace --test e2e -- -D warnings
}

# Builds every test and the debug binaries, and sets E2E to the end-to-end test binary. Cargo leaves
# that one out beside --tests or --all-targets, even when it is named.
build_tests() {
    cargo build --locked --profile test --workspace --bins --tests
    E2E=$(cargo build --locked --profile test --workspace --test e2e --message-format json-render-diagnostics |
        sed -n 's|.*"executable":"\([^"]*/deps/e2e-[^"]*\)".*|\1|p')
}

# Sets BINARIES to the folder of the binaries that go into the image.
build_binaries() {
    BINARIES=$TARGET/debug
    [[ ${PROFILE:-release} == release ]] || return 0
    cargo build --locked --release --workspace --bin hookgate --bin hookgate-operator
    BINARIES=$TARGET/release
}

tier_unit() {
    build_tests
    cargo test --locked --workspace --no-fail-fast -- "$FILTER"
}

tier_tools() {
    need helm kubectl promtool prometheus weed chromium chromedriver oauth2-proxy openssl git pkill
    need_postgres
    need_python_oracles
    build_tests
    local status=0
    export PATH=$TARGET/debug:$PATH
    cargo test --locked --workspace --tests --no-fail-fast -- --ignored "$FILTER" || status=1
    tests/support/e2e "$E2E" "$FILTER" tools || status=1
    return "$status"
}

# on_own_cluster MODULE...: runs those modules of the end-to-end tests on a new cluster.
on_own_cluster() {
    build_tests
    build_binaries
    tests/support/with-cluster "$BINARIES" tests/support/e2e "$E2E" "$FILTER" "$@"
}

tier_cluster() {
    local programs=(git openssl nginx traefik lua5.1 prometheus promtool)
    if [[ -z ${TEST_KUBECONFIG:-} ]]; then
        need_own_cluster
        need_postgres
        need weed "${programs[@]}"
        on_own_cluster cluster alone
        return
    fi
    : "${TEST_IMAGE:?TEST_KUBECONFIG needs TEST_IMAGE, a NAME:TAG that the cluster can pull}"
    need helm kubectl "${programs[@]}"
    build_tests
    build_binaries
    PATH=$BINARIES:$PATH tests/support/e2e "$E2E" "$FILTER" cluster
    skip "the tests in cluster:: passed, but those in alone:: need the tests' own cluster: unset TEST_KUBECONFIG"
}

tier_install() {
    need git
    build_tests
    tests/support/e2e "$E2E" "$FILTER" install::cargo
    need_own_cluster
    need openssl
    on_own_cluster install::helm
}

tier_long() {
    need_own_cluster
    need git openssl
    # The last release takes minutes to build, so only for the test that needs it.
    if [[ long::faults::an_upgrade_from_the_last_release_and_back_loses_nothing == *"$FILTER"* ]]; then
        TEST_RELEASED=$(tests/support/released)
        export TEST_RELEASED
    fi
    on_own_cluster long
}
