apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dataindexes.hookgate.dev
spec:
  group: hookgate.dev
  names:
    categories:
    - hookgate
    kind: DataIndex
    plural: dataindexes
    shortNames:
    - didx
    singular: dataindex
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      priority: 0
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      priority: 0
      type: string
    - jsonPath: .status.rows
      name: Rows
      type: integer
    - jsonPath: .status.documents
      name: Documents
      type: integer
    - jsonPath: .status.builtAt
      name: Built
      type: date
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Makes a file that hookgate index built available to the rules of endpoints in
          the same namespace.
        properties:
          spec:
            description: Where the index is, and how workers read it.
            properties:
              caBundle:
                description: PEM certificates to trust, besides the public roots.
                maxLength: 65536
                type: string
              keyRef:
                description: The Token SecretRef with the key that the index was built with.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              maxSize:
                default: 256Mi
                description: >-
                  The largest build that workers accept, such as 1Gi. Pods get room for two, the
                  old and the new.
                x-kubernetes-int-or-string: true
              options:
                additionalProperties:
                  maxLength: 4096
                  type: string
                description: Settings of the store, such as aws_region or aws_endpoint.
                maxProperties: 1024
                type: object
              optionsFrom:
                additionalProperties:
                  maxLength: 4096
                  type: string
                description: >-
                  Settings taken from Token SecretRefs, such as aws_secret_access_key. Workload
                  identity needs none.
                maxProperties: 1024
                type: object
              refresh:
                default: 5m
                description: How often workers look for a new build.
                maxLength: 32
                pattern: ^([0-9]{1,6}(\.[0-9]{1,3})?(ms|s|m|h)|[0-9]{1,5}d){1,4}$
                type: string
              url:
                description: >-
                  s3://bucket/name, gs://bucket/name, az://container/name, or file:///path
                  without a cluster.
                maxLength: 2048
                pattern: ^(s3|gs|az|file)://
                type: string
            required:
            - keyRef
            - url
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the index holds, and which pods have it.
            properties:
              builtAt:
                description: When it was built.
                format: date-time
                maxLength: 32768
                type: string
              conditions:
                description: Ready, Reconciling or Stalled while they hold, and warnings.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed. If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      maxLength: 32768
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      maxLength: 32768
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      maxLength: 32768
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 32768
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 1024
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              documents:
                description: The documents of an index of passages.
                format: int64
                type: integer
              endpoints:
                description: The endpoints whose rules name it, as namespace/name.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 1024
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              pods:
                description: The pods that have that build.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 1024
                type: array
              rows:
                description: The rows of a table's index, in the newest build that a pod has.
                format: int64
                type: integer
              size:
                description: Its size in bytes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        title: DataIndex
        type: object
    served: true
    storage: true
    subresources:
      status: {}
