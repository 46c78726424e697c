# A console behind single sign-on. Change the image, the endpoint, the host name, the issuer and the group.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shared-console
spec:
  selector:
    matchLabels: {app: shared-console}
  template:
    metadata:
      labels: {app: shared-console}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        # It listens on the pod's loopback address, so only the proxy can reach it.
        - name: console
          image: registry.example.com/hookgate:0.2.0
          args:
            - console
            - --endpoint=hooks/claude
            - --allow-host=console.example.com
          env:
            - name: HOOKGATE_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: shared-console, key: database-url}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
        # It logs each user with the addresses that they open, which hold what they searched for.
        - name: oauth2-proxy
          image: quay.io/oauth2-proxy/oauth2-proxy:v7.15.1
          args:
            - --provider=oidc
            - --oidc-issuer-url=https://login.example.com
            - --client-id=hookgate-console
            - --redirect-url=https://console.example.com/oauth2/callback
            - --allowed-group=security
            - --email-domain=*
            - --code-challenge-method=S256
            - --cookie-samesite=lax
            # Someone who leaves the group keeps their access for up to this long.
            - --cookie-expire=8h
            - --skip-provider-button
            - --http-address=0.0.0.0:4180
            - --upstream=http://127.0.0.1:8080
          env:
            - name: OAUTH2_PROXY_CLIENT_SECRET
              valueFrom:
                secretKeyRef: {name: shared-console, key: client-secret}
            - name: OAUTH2_PROXY_COOKIE_SECRET
              valueFrom:
                secretKeyRef: {name: shared-console, key: cookie-secret}
          readinessProbe:
            httpGet: {path: /ping, port: 4180}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: shared-console
spec:
  selector: {app: shared-console}
  ports:
    - {name: http, port: 80, targetPort: 4180}
