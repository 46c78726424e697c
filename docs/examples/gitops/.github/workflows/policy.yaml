name: Policy

on: pull_request

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  policy:
    # Replay reads whole conversations. Use a runner that may, with its own access to the archive.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install
        env:
          URL: ${{ vars.HOOKGATE_DOWNLOAD }}
          SHA256: ${{ vars.HOOKGATE_SHA256 }}
        run: |
          mkdir "$RUNNER_TEMP/bin" && cd "$RUNNER_TEMP/bin"
          curl --fail --silent --show-error --location --output hookgate.tar.gz "$URL"
          sha256sum --check <<< "$SHA256  hookgate.tar.gz"
          tar -xzf hookgate.tar.gz hookgate
          pwd >> "$GITHUB_PATH"
      - name: Check
        run: |
          for overlay in overlays/*/; do
            echo "$overlay"
            kubectl kustomize "$overlay" | hookgate check -
          done
      - name: Replay
        if: vars.HOOKGATE_ARCHIVE != ''
        env:
          ARCHIVE: ${{ vars.HOOKGATE_ARCHIVE }}
          BASE: ${{ github.event.pull_request.base.sha }}
          SECRETS: ${{ secrets.HOOKGATE_SECRETS }}
        run: |
          mkdir "$RUNNER_TEMP/base"
          git archive "$BASE" | tar -x -C "$RUNNER_TEMP/base"
          kubectl kustomize "$RUNNER_TEMP/base/overlays/production" > "$RUNNER_TEMP/current.yaml"
          kubectl kustomize overlays/production > "$RUNNER_TEMP/proposed.yaml"
          for side in current proposed; do printf -- '---\n%s\n' "$SECRETS" >> "$RUNNER_TEMP/$side.yaml"; done
          hookgate replay "$ARCHIVE" --current "$RUNNER_TEMP/current.yaml" --proposed "$RUNNER_TEMP/proposed.yaml" \
            --since "$(date -u -d '7 days ago' +%FT%TZ)" --max-changes 1% --allow-left-out --format markdown |
            tee -a "$GITHUB_STEP_SUMMARY"
