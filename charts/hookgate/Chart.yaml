apiVersion: v2
name: hookgate
description: The Hookgate operator, which runs policy servers for Claude Enterprise inference hooks, and its CRDs
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
keywords: [claude, inference-hooks, dlp, policy, operator]
annotations:
  artifacthub.io/license: Apache-2.0
