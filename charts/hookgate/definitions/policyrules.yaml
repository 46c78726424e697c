apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: policyrules.hookgate.dev
spec:
  group: hookgate.dev
  names:
    categories:
    - hookgate
    kind: PolicyRule
    plural: policyrules
    shortNames:
    - prule
    singular: policyrule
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
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .spec.enforcePercent
      name: Percent
      type: integer
    - jsonPath: .status.activeGeneration
      name: Active
      type: integer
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
          A rule that denies the prompts and tool calls that it matches. Order never
          matters.
        properties:
          spec:
            description: What the rule denies, and how.
            properties:
              allowExceptions:
                description: Whether a PolicyException may lift it. True by default.
                type: boolean
              denyReason:
                description: >-
                  Shown to the user in place of the default. May use {finding}, {location},
                  {recovery}, {release} and {rule}.
                maxLength: 500
                minLength: 1
                type: string
              denyReasons:
                description: >-
                  The same, by language. A language that is missing gets denyReason, or else the
                  default.
                properties:
                  de:
                    description: In German.
                    maxLength: 500
                    minLength: 1
                    type: string
                  en:
                    description: In English.
                    maxLength: 500
                    minLength: 1
                    type: string
                  es:
                    description: In Spanish.
                    maxLength: 500
                    minLength: 1
                    type: string
                  fr:
                    description: In French.
                    maxLength: 500
                    minLength: 1
                    type: string
                  ja:
                    description: In Japanese.
                    maxLength: 500
                    minLength: 1
                    type: string
                  pt:
                    description: In Portuguese.
                    maxLength: 500
                    minLength: 1
                    type: string
                  tr:
                    description: In Turkish.
                    maxLength: 500
                    minLength: 1
                    type: string
                type: object
              enforcePercent:
                default: 100
                description: >-
                  The share of people for whom the rule is enforced; the others get Shadow.
                  Stable per actor.
                format: int32
                maximum: 100.0
                minimum: 0.0
                type: integer
              except:
                description: Cases that the rule leaves alone.
                items:
                  description: A case that the rule leaves alone.
                  properties:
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
                        expression:
                          description: A CEL expression over the frame's metadata, the findings and the pending calls.
                          maxLength: 4096
                          minLength: 1
                          type: string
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
                      type: string
                    until:
                      description: When the exception ends, by the worker's clock.
                      format: date-time
                      maxLength: 4096
                      type: string
                  required:
                  - match
                  type: object
                maxItems: 64
                type: array
              match:
                description: The conditions, all of which must hold.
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
                  after:
                    description: >-
                      What has happened earlier in the conversation. Every entry must hold. It takes
                      a database.
                    items:
                      description: Something that has happened earlier in the conversation.
                      minProperties: 1
                      properties:
                        content:
                          description: The conversation has contained all of this.
                          items:
                            description: >-
                              Something to find. Its detectors, patterns, terms, records and passages are
                              alternatives.
                            properties:
                              detectors:
                                description: "Built-in detectors, by name or glob: payment-card, iban, secret/*, id/br-cpf."
                                items:
                                  maxLength: 4096
                                  type: string
                                maxItems: 1024
                                type: array
                              examples:
                                description: Whether published test values and obvious placeholders count.
                                type: boolean
                              ignore:
                                description: Findings that do not count.
                                properties:
                                  fingerprints:
                                    description: Fingerprints from audit records, so that no value goes into Git.
                                    items:
                                      maxLength: 35
                                      pattern: ^fp_[0-9a-fA-F]{32}$
                                      type: string
                                    maxItems: 4096
                                    type: array
                                  paths:
                                    description: Globs for the file that a tool read or wrote.
                                    items:
                                      maxLength: 4096
                                      type: string
                                    maxItems: 1024
                                    type: array
                                  patterns:
                                    description: Regular expressions, searched for in the finding itself.
                                    items:
                                      maxLength: 4096
                                      minLength: 1
                                      type: string
                                    maxItems: 128
                                    type: array
                                type: object
                              in:
                                description: >-
                                  Where to look. Everywhere by default; other is every string of an unknown
                                  block, field or role.
                                items:
                                  description: A kind of block.
                                  enum:
                                  - user_text
                                  - assistant_text
                                  - attachment
                                  - tool_use
                                  - tool_result
                                  - other
                                  type: string
                                maxItems: 6
                                minItems: 1
                                type: array
                              minCount:
                                description: >-
                                  How many distinct values are needed; 1 by default. The actor's own address
                                  never counts.
                                format: int32
                                maximum: 10000.0
                                minimum: 1.0
                                type: integer
                              near:
                                description: Counts only findings close to one of these terms.
                                properties:
                                  terms:
                                    description: The words and phrases, any one of which will do.
                                    items:
                                      maxLength: 256
                                      minLength: 1
                                      type: string
                                    maxItems: 1024
                                    minItems: 1
                                    type: array
                                  within:
                                    description: The most characters between the finding and the term; 100 by default.
                                    format: int32
                                    maximum: 10000.0
                                    minimum: 1.0
                                    type: integer
                                required:
                                - terms
                                type: object
                              passages:
                                description: >-
                                  Text that was copied from the documents that a DataIndex holds. Each document
                                  is one value.
                                properties:
                                  from:
                                    description: The DataIndex, in the endpoint's namespace.
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                    type: string
                                  minWords:
                                    description: A copy of this many words is always found; 30 by default.
                                    format: int32
                                    maximum: 1000.0
                                    minimum: 10.0
                                    type: integer
                                required:
                                - from
                                type: object
                              patterns:
                                description: Regular expressions, without look-around or back-references.
                                items:
                                  maxLength: 4096
                                  minLength: 1
                                  type: string
                                maxItems: 128
                                type: array
                              per:
                                description: "Where minCount must be reached: in one Block (the default), or in the whole Conversation."
                                enum:
                                - Block
                                - Conversation
                                type: string
                              records:
                                description: Rows of a table that a DataIndex holds. Each row is one value.
                                properties:
                                  columns:
                                    description: >-
                                      How many cells of one row must stand near each other; 2 by default. One of them
                                      must be rare.
                                    format: int32
                                    maximum: 32.0
                                    minimum: 1.0
                                    type: integer
                                  from:
                                    description: The DataIndex, in the endpoint's namespace.
                                    maxLength: 253
                                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                    type: string
                                required:
                                - from
                                type: object
                              terms:
                                description: >-
                                  Whole words and phrases, ignoring case, width and accents. A trailing * allows
                                  suffixes.
                                items:
                                  maxLength: 256
                                  minLength: 1
                                  type: string
                                maxItems: 50000
                                type: array
                              termsFrom:
                                description: A Terms SecretRef with more terms.
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: give at least one of detectors, patterns, terms, termsFrom, records and passages
                              rule: >-
                                has(self.detectors) || has(self.patterns) || has(self.terms) ||
                                has(self.termsFrom) || has(self.records) || has(self.passages)
                          maxItems: 16
                          minItems: 1
                          type: array
                        outsideContent:
                          description: "Claude has read text that strangers can write: a web page, a search result, a connector's result, an issue or mail."
                          type: boolean
                        tool:
                          description: Such a call was made.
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
                    maxItems: 8
                    minItems: 1
                    type: array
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
                  content:
                    description: >-
                      What the conversation contains. Every entry must hold. With tool, in that same
                      call's input.
                    items:
                      description: >-
                        Something to find. Its detectors, patterns, terms, records and passages are
                        alternatives.
                      properties:
                        detectors:
                          description: "Built-in detectors, by name or glob: payment-card, iban, secret/*, id/br-cpf."
                          items:
                            maxLength: 4096
                            type: string
                          maxItems: 1024
                          type: array
                        examples:
                          description: Whether published test values and obvious placeholders count.
                          type: boolean
                        ignore:
                          description: Findings that do not count.
                          properties:
                            fingerprints:
                              description: Fingerprints from audit records, so that no value goes into Git.
                              items:
                                maxLength: 35
                                pattern: ^fp_[0-9a-fA-F]{32}$
                                type: string
                              maxItems: 4096
                              type: array
                            paths:
                              description: Globs for the file that a tool read or wrote.
                              items:
                                maxLength: 4096
                                type: string
                              maxItems: 1024
                              type: array
                            patterns:
                              description: Regular expressions, searched for in the finding itself.
                              items:
                                maxLength: 4096
                                minLength: 1
                                type: string
                              maxItems: 128
                              type: array
                          type: object
                        in:
                          description: >-
                            Where to look. Everywhere by default; other is every string of an unknown
                            block, field or role.
                          items:
                            description: A kind of block.
                            enum:
                            - user_text
                            - assistant_text
                            - attachment
                            - tool_use
                            - tool_result
                            - other
                            type: string
                          maxItems: 6
                          minItems: 1
                          type: array
                        minCount:
                          description: >-
                            How many distinct values are needed; 1 by default. The actor's own address
                            never counts.
                          format: int32
                          maximum: 10000.0
                          minimum: 1.0
                          type: integer
                        near:
                          description: Counts only findings close to one of these terms.
                          properties:
                            terms:
                              description: The words and phrases, any one of which will do.
                              items:
                                maxLength: 256
                                minLength: 1
                                type: string
                              maxItems: 1024
                              minItems: 1
                              type: array
                            within:
                              description: The most characters between the finding and the term; 100 by default.
                              format: int32
                              maximum: 10000.0
                              minimum: 1.0
                              type: integer
                          required:
                          - terms
                          type: object
                        passages:
                          description: >-
                            Text that was copied from the documents that a DataIndex holds. Each document
                            is one value.
                          properties:
                            from:
                              description: The DataIndex, in the endpoint's namespace.
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                            minWords:
                              description: A copy of this many words is always found; 30 by default.
                              format: int32
                              maximum: 1000.0
                              minimum: 10.0
                              type: integer
                          required:
                          - from
                          type: object
                        patterns:
                          description: Regular expressions, without look-around or back-references.
                          items:
                            maxLength: 4096
                            minLength: 1
                            type: string
                          maxItems: 128
                          type: array
                        per:
                          description: "Where minCount must be reached: in one Block (the default), or in the whole Conversation."
                          enum:
                          - Block
                          - Conversation
                          type: string
                        records:
                          description: Rows of a table that a DataIndex holds. Each row is one value.
                          properties:
                            columns:
                              description: >-
                                How many cells of one row must stand near each other; 2 by default. One of them
                                must be rare.
                              format: int32
                              maximum: 32.0
                              minimum: 1.0
                              type: integer
                            from:
                              description: The DataIndex, in the endpoint's namespace.
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                          required:
                          - from
                          type: object
                        terms:
                          description: >-
                            Whole words and phrases, ignoring case, width and accents. A trailing * allows
                            suffixes.
                          items:
                            maxLength: 256
                            minLength: 1
                            type: string
                          maxItems: 50000
                          type: array
                        termsFrom:
                          description: A Terms SecretRef with more terms.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: give at least one of detectors, patterns, terms, termsFrom, records and passages
                        rule: >-
                          has(self.detectors) || has(self.patterns) || has(self.terms) ||
                          has(self.termsFrom) || has(self.records) || has(self.passages)
                    maxItems: 16
                    minItems: 1
                    type: array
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
                  expression:
                    description: A CEL expression over the frame's metadata, the findings and the pending calls.
                    maxLength: 4096
                    minLength: 1
                    type: string
                  external:
                    description: >-
                      Another inference-hooks server denies the frame. Asked last, and only if it can
                      change the verdict.
                    properties:
                      caBundle:
                        description: PEM certificates to trust, besides the public roots.
                        maxLength: 65536
                        type: string
                      onError:
                        description: The verdict when it gives none. The endpoint's onError by default.
                        enum:
                        - Allow
                        - Deny
                        type: string
                      signingSecretRef:
                        description: The SigningSecret SecretRef that the other server verifies with.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      timeout:
                        default: 3s
                        description: How long to wait. The endpoint's deadline also applies.
                        maxLength: 32
                        pattern: ^([0-9]{1,6}(\.[0-9]{1,3})?(ms|s|m|h)|[0-9]{1,5}d){1,4}$
                        type: string
                      url:
                        description: Where the frame is posted, as received and signed anew.
                        maxLength: 2048
                        pattern: ^https?://
                        type: string
                    required:
                    - signingSecretRef
                    - url
                    type: object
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
              mode:
                default: Enforce
                description: Enforce denies a match. Shadow records it and allows.
                enum:
                - Enforce
                - Shadow
                type: string
              release:
                description: Lets the person lift a denial by replying with a code and a reason.
                properties:
                  findings:
                    description: >-
                      Detectors, with globs, or command classes, or pattern, term, tool, send and
                      attachment. Everything by default.
                    items:
                      maxLength: 4096
                      type: string
                    maxItems: 64
                    type: array
                  for:
                    default: 480m
                    description: >-
                      How long a released value also passes in the person's other conversations. It
                      takes a database.
                    maxLength: 32
                    pattern: ^([0-9]{1,6}(\.[0-9]{1,3})?(ms|s|m|h)|[0-9]{1,5}d){1,4}$
                    type: string
                type: object
              tests:
                description: Cases that a revision must pass before it is rolled out.
                items:
                  description: An input and the verdict that this rule alone, enforced, must give it.
                  properties:
                    application:
                      description: The application. Missing by default.
                      maxLength: 4096
                      type: string
                    at:
                      description: >-
                        The time of the request. Required with a schedule. Without it, no exception has
                        expired.
                      format: date-time
                      maxLength: 4096
                      type: string
                    documents:
                      description: "Stands in for all indexed documents: each is one text."
                      items:
                        maxLength: 65536
                        type: string
                      maxItems: 16
                      type: array
                    email:
                      description: The actor's address. Missing by default.
                      maxLength: 4096
                      type: string
                    expect:
                      description: The verdict that the rule must give.
                      enum:
                      - Allow
                      - Deny
                      type: string
                    frame:
                      description: A whole frame, as Anthropic sends it.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    groups:
                      description: The actor's groups. Tests never read the real ones.
                      items:
                        maxLength: 4096
                        type: string
                      maxItems: 1024
                      type: array
                    history:
                      description: What came before, oldest first. Without it, nothing did.
                      items:
                        description: One earlier step of a conversation in a test.
                        minProperties: 1
                        properties:
                          assistant:
                            description: What Claude answered.
                            maxLength: 65536
                            type: string
                          message:
                            description: A whole message, as Anthropic sends it.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          result:
                            description: What that call returned.
                            maxLength: 65536
                            type: string
                          toolCall:
                            description: A call that Claude made.
                            properties:
                              info:
                                description: "The call's tool_info. {type: client} by default."
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              input:
                                description: The tool's input.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              name:
                                description: The tool's name, such as Bash.
                                maxLength: 4096
                                type: string
                            required:
                            - name
                            type: object
                          user:
                            description: What the user typed.
                            maxLength: 65536
                            type: string
                        type: object
                      maxItems: 64
                      type: array
                    lists:
                      additionalProperties:
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 1024
                        type: array
                      description: >-
                        Stands in for single lists, by the name of their SecretRef. The others get
                        terms.
                      maxProperties: 32
                      type: object
                    model:
                      description: The model. Missing by default.
                      maxLength: 4096
                      type: string
                    name:
                      description: Names the test in messages.
                      maxLength: 128
                      type: string
                    rows:
                      description: "Stands in for every indexed table: each row is a list of cells."
                      items:
                        items:
                          maxLength: 4096
                          type: string
                        maxItems: 1024
                        type: array
                      maxItems: 1024
                      type: array
                    terms:
                      description: >-
                        Stands in for every list that the rule takes from a Secret. Tests never read
                        the real ones.
                      items:
                        maxLength: 4096
                        type: string
                      maxItems: 1024
                      type: array
                    text:
                      description: >-
                        What the user types. Here, in toolCall and in frame, {sample:secret/github}
                        stands for a made-up value of that detector.
                      maxLength: 65536
                      type: string
                    toolCall:
                      description: A call that is about to run.
                      properties:
                        info:
                          description: "The call's tool_info. {type: client} by default."
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        input:
                          description: The tool's input.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        name:
                          description: The tool's name, such as Bash.
                          maxLength: 4096
                          type: string
                      required:
                      - name
                      type: object
                  required:
                  - expect
                  type: object
                  x-kubernetes-validations:
                  - message: give exactly one of text, toolCall and frame
                    rule: "(has(self.text) ? 1 : 0) + (has(self.toolCall) ? 1 : 0) + (has(self.frame) ? 1 : 0) == 1"
                maxItems: 128
                type: array
            required:
            - match
            type: object
          status:
            default:
              observedGeneration: -1
            description: Whether the rule runs, and where.
            properties:
              activeGeneration:
                description: The generation that workers run. It stays behind while a newer one is rejected.
                format: int64
                type: integer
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
                description: The endpoints that select the rule, as namespace/name.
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
        title: PolicyRule
        type: object
    served: true
    storage: true
    subresources:
      status: {}
