apiVersion: v2
name: hookgate-endpoint
description: One Hookgate policy server for Claude Enterprise inference hooks, with the starter rules
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
keywords: [claude, inference-hooks, dlp, policy]
annotations:
  artifacthub.io/license: Apache-2.0
