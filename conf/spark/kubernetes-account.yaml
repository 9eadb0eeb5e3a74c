# The account under which the driver starts its executors. Apply it once in the study's namespace:
#   kubectl apply -f conf/spark/kubernetes-account.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: spark
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: chainmail-driver
rules:
  - apiGroups: [""]
    resources: [pods, services, configmaps, persistentvolumeclaims]
    verbs: [get, list, watch, create, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: chainmail-driver
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: chainmail-driver
subjects:
  - kind: ServiceAccount
    name: spark
