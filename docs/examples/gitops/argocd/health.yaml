# Without these, Argo CD calls an application with a rejected rule Healthy.
#   kubectl -n argocd patch configmap argocd-cm --type merge --patch-file argocd/health.yaml
data:
  resource.customizations.health.hookgate.dev_HookEndpoint: &health |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for the operator"}
    end

    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local function holds(kind)
      return conditions[kind] ~= nil and conditions[kind].status == "True"
    end

    if holds("Stalled") then
      return {status = "Degraded", message = conditions.Stalled.message}
    end
    local message = (conditions.Ready or {}).message
    if holds("Ready") and not holds("Reconciling") then
      return {status = "Healthy", message = message}
    end
    return {status = "Progressing", message = message}
  resource.customizations.health.hookgate.dev_PolicyRule: *health
  resource.customizations.health.hookgate.dev_SecretRef: *health
  resource.customizations.health.hookgate.dev_PolicyException: *health
  resource.customizations.health.hookgate.dev_DataIndex: *health
