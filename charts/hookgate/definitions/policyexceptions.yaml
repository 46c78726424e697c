apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: policyexceptions.hookgate.dev
spec:
  group: hookgate.dev
  names:
    categories:
    - hookgate
    kind: PolicyException
    plural: policyexceptions
    shortNames:
    - pexc
    singular: policyexception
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
    - jsonPath: .spec.rules
      name: Rules
      type: string
    - jsonPath: .spec.until
      name: Until
      type: string
    - jsonPath: .spec.reason
      name: Why
      type: string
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
          Lifts rules for some people or values, for a time. An invalid or deleted one
          ends at once.
        properties:
          spec:
            description: What is excused from which rules, until when, and why.
            properties:
              fingerprints:
                description: Excuses only these values, by their fingerprints in audit records.
                items:
                  maxLength: 35
                  pattern: ^fp_[0-9a-fA-F]{32}$
                  type: string
                maxItems: 1024
                minItems: 1
                type: array
              match:
                description: >-
                  The conditions, all of which must hold. With tool or attachment, only what they
                  match is excused.
                minProperties: 1
                properties:
                  actorIds:
                    description: The actor's id.
                    minProperties: 1
                    properties:
                      in:
                        description: The value must fit one of these.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      inFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to in.
                        x-kubernetes-preserve-unknown-fields: true
                      notIn:
                        description: The value must fit none of these. Under match, a missing value satisfies this.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      notInFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                        x-kubernetes-preserve-unknown-fields: true
                      orMissing:
                        description: Under match, a missing value satisfies in too.
                        type: boolean
                    type: object
                  applications:
                    description: The application, such as claude-ai, claude-code or cowork.
                    minProperties: 1
                    properties:
                      in:
                        description: The value must fit one of these.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      inFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to in.
                        x-kubernetes-preserve-unknown-fields: true
                      notIn:
                        description: The value must fit none of these. Under match, a missing value satisfies this.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      notInFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                        x-kubernetes-preserve-unknown-fields: true
                      orMissing:
                        description: Under match, a missing value satisfies in too.
                        type: boolean
                    type: object
                  attachment:
                    description: Any one attachment in the conversation.
                    minProperties: 1
                    properties:
                      fileNames:
                        description: Its file name, ignoring case. Images have none.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      hasText:
                        description: Whether Anthropic extracted text from it. One without text cannot be inspected.
                        type: boolean
                      largerThan:
                        description: "A size in bytes, or with a unit: 500k, 10Mi."
                        x-kubernetes-int-or-string: true
                      mediaTypes:
                        description: Its media type, ignoring case and parameters.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                    type: object
                  emails:
                    description: The actor's email address, ignoring case.
                    minProperties: 1
                    properties:
                      in:
                        description: The value must fit one of these.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      inFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to in.
                        x-kubernetes-preserve-unknown-fields: true
                      notIn:
                        description: The value must fit none of these. Under match, a missing value satisfies this.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      notInFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                        x-kubernetes-preserve-unknown-fields: true
                      orMissing:
                        description: Under match, a missing value satisfies in too.
                        type: boolean
                    type: object
                  events:
                    description: The kinds of frame. Both by default.
                    items:
                      description: A kind of frame.
                      enum:
                      - prompt
                      - tool_call
                      type: string
                    maxItems: 2
                    minItems: 1
                    type: array
                  groups:
                    description: >-
                      The actor's groups at Anthropic, by name, ignoring case. With in, any one of
                      them; with notIn, none of them.
                    minProperties: 1
                    properties:
                      in:
                        description: The value must fit one of these.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      inFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to in.
                        x-kubernetes-preserve-unknown-fields: true
                      notIn:
                        description: The value must fit none of these. Under match, a missing value satisfies this.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      notInFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                        x-kubernetes-preserve-unknown-fields: true
                      orMissing:
                        description: Under match, a missing value satisfies in too.
                        type: boolean
                    type: object
                  models:
                    description: The model.
                    minProperties: 1
                    properties:
                      in:
                        description: The value must fit one of these.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      inFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to in.
                        x-kubernetes-preserve-unknown-fields: true
                      notIn:
                        description: The value must fit none of these. Under match, a missing value satisfies this.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      notInFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                        x-kubernetes-preserve-unknown-fields: true
                      orMissing:
                        description: Under match, a missing value satisfies in too.
                        type: boolean
                    type: object
                  schedule:
                    description: Hours of the week.
                    properties:
                      during:
                        description: Holds inside any of these periods.
                        items:
                          description: A period that repeats weekly. If to is not after from, it ends on the next day.
                          properties:
                            days:
                              description: The days on which it starts. Every day by default.
                              items:
                                description: A day of the week.
                                enum:
                                - Mon
                                - Tue
                                - Wed
                                - Thu
                                - Fri
                                - Sat
                                - Sun
                                type: string
                              maxItems: 7
                              minItems: 1
                              type: array
                            from:
                              description: The first minute, as "HH:MM". Midnight by default.
                              maxLength: 5
                              pattern: ^([01]?[0-9]|2[0-3]):[0-5][0-9]$
                              type: string
                            to:
                              description: The minute at which it has ended, as "HH:MM". Midnight by default.
                              maxLength: 5
                              pattern: ^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$
                              type: string
                          type: object
                        maxItems: 32
                        minItems: 1
                        type: array
                      outside:
                        description: Holds outside all of these periods.
                        items:
                          description: A period that repeats weekly. If to is not after from, it ends on the next day.
                          properties:
                            days:
                              description: The days on which it starts. Every day by default.
                              items:
                                description: A day of the week.
                                enum:
                                - Mon
                                - Tue
                                - Wed
                                - Thu
                                - Fri
                                - Sat
                                - Sun
                                type: string
                              maxItems: 7
                              minItems: 1
                              type: array
                            from:
                              description: The first minute, as "HH:MM". Midnight by default.
                              maxLength: 5
                              pattern: ^([01]?[0-9]|2[0-3]):[0-5][0-9]$
                              type: string
                            to:
                              description: The minute at which it has ended, as "HH:MM". Midnight by default.
                              maxLength: 5
                              pattern: ^(([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00)$
                              type: string
                          type: object
                        maxItems: 32
                        minItems: 1
                        type: array
                      timeZone:
                        description: An IANA time zone, such as Europe/Istanbul.
                        maxLength: 64
                        type: string
                    required:
                    - timeZone
                    type: object
                    x-kubernetes-validations:
                    - message: give exactly one of during and outside
                      rule: has(self.during) != has(self.outside)
                  tenants:
                    description: The tenant's id.
                    minProperties: 1
                    properties:
                      in:
                        description: The value must fit one of these.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      inFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to in.
                        x-kubernetes-preserve-unknown-fields: true
                      notIn:
                        description: The value must fit none of these. Under match, a missing value satisfies this.
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 4096
                        minItems: 1
                        type: array
                      notInFrom:
                        description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                        x-kubernetes-preserve-unknown-fields: true
                      orMissing:
                        description: Under match, a missing value satisfies in too.
                        type: boolean
                    type: object
                  tool:
                    description: >-
                      Any one call that is about to run. Needs Anthropic's "Validate tool calls"
                      switch.
                    minProperties: 1
                    properties:
                      access:
                        description: Narrows paths to those that the call reads, writes or deletes.
                        items:
                          description: What a call does with a file.
                          enum:
                          - read
                          - write
                          - delete
                          type: string
                        maxItems: 3
                        minItems: 1
                        type: array
                      actions:
                        description: What the tool does.
                        items:
                          description: What a known tool does.
                          enum:
                          - read
                          - write
                          - shell
                          - code
                          - search
                          - fetch
                          - mcp
                          - other
                          type: string
                        maxItems: 8
                        minItems: 1
                        type: array
                      commands:
                        description: >-
                          Any one of these risk classes in a shell command. discard-git includes
                          rewrite-remote.
                        items:
                          description: A risk class of shell commands.
                          enum:
                          - delete-files
                          - discard-git
                          - rewrite-remote
                          - destroy-infra
                          - drop-data
                          - pipe-to-shell
                          - upload
                          - opaque
                          type: string
                        maxItems: 8
                        minItems: 1
                        type: array
                      contexts:
                        description: >-
                          Any one kube context, cloud profile or project, or Terraform workspace that the
                          call names, ignoring case.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      hosts:
                        description: Any one host in the input, ignoring case.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      input:
                        additionalProperties:
                          description: A test of one value against globs, where * is any text and ? is any character.
                          minProperties: 1
                          properties:
                            in:
                              description: The value must fit one of these.
                              items:
                                maxLength: 4096
                                type: string
                              maxItems: 4096
                              minItems: 1
                              type: array
                            inFrom:
                              description: A Terms SecretRef, or a list of several, whose lines are added to in.
                              x-kubernetes-preserve-unknown-fields: true
                            notIn:
                              description: The value must fit none of these. Under match, a missing value satisfies this.
                              items:
                                maxLength: 4096
                                type: string
                              maxItems: 4096
                              minItems: 1
                              type: array
                            notInFrom:
                              description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                              x-kubernetes-preserve-unknown-fields: true
                            orMissing:
                              description: Under match, a missing value satisfies in too.
                              type: boolean
                          type: object
                        description: >-
                          Fields of the input, with dots for nested ones. Of a list, or of a string that
                          holds one, any item matches, and an exception must cover all.
                        maxProperties: 32
                        minProperties: 1
                        type: object
                      names:
                        description: The tool's name. It is chosen by others and proves nothing.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      origins:
                        description: >-
                          The origin of a third-party or mcp__* call, such as https://mcp.example.com.
                          Never holds for other calls.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      paths:
                        description: >-
                          Any one path in the input, normalized, ignoring case. A glob that starts with
                          neither / nor ~ fits in any folder.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      programs:
                        description: Any one program that a shell command runs.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      providers:
                        description: "Who runs it: platform, application, third_party or client."
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      sendsTo:
                        description: >-
                          Any one host, address, bucket or remote that the call sends data to, ignoring
                          case.
                        minProperties: 1
                        properties:
                          in:
                            description: The recipient must fit one of these globs.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          namedByUser:
                            description: >-
                              Whether the person named the recipient in this conversation. It takes a
                              database.
                            type: boolean
                          notIn:
                            description: >-
                              The recipient must fit none of these. Under match, one that cannot be known
                              satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a recipient that cannot be known satisfies in too.
                            type: boolean
                        type: object
                      toolsets:
                        description: Its toolset_name.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      types:
                        description: Its tool_type.
                        minProperties: 1
                        properties:
                          in:
                            description: The value must fit one of these.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          inFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to in.
                            x-kubernetes-preserve-unknown-fields: true
                          notIn:
                            description: The value must fit none of these. Under match, a missing value satisfies this.
                            items:
                              maxLength: 4096
                              type: string
                            maxItems: 4096
                            minItems: 1
                            type: array
                          notInFrom:
                            description: A Terms SecretRef, or a list of several, whose lines are added to notIn.
                            x-kubernetes-preserve-unknown-fields: true
                          orMissing:
                            description: Under match, a missing value satisfies in too.
                            type: boolean
                        type: object
                      verifiedOrigin:
                        description: Whether Anthropic verified its origin.
                        type: boolean
                    type: object
                type: object
              reason:
                description: Why it exists. Audit records repeat it.
                maxLength: 256
                minLength: 1
                type: string
              rules:
                description: The PolicyRules that it lifts, in its own namespace.
                items:
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                  type: string
                maxItems: 64
                minItems: 1
                type: array
              until:
                description: >-
                  When it ends, by the worker's clock. At most the endpoint's
                  exceptions.maxDuration after its creation.
                format: date-time
                maxLength: 4096
                type: string
            required:
            - reason
            - rules
            - until
            type: object
            x-kubernetes-validations:
            - message: give fingerprints, match, or both
              rule: has(self.match) || has(self.fingerprints)
          status:
            default:
              observedGeneration: -1
            description: Whether the exception applies, and where.
            properties:
              conditions:
                description: Ready, and Reconciling or Stalled while they hold.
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
              endpoints:
                description: The endpoints on which it applies, as namespace/name.
                items:
                  maxLength: 32768
                  type: string
                maxItems: 1024
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        title: PolicyException
        type: object
    served: true
    storage: true
    subresources:
      status: {}
