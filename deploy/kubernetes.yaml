# A Dask scheduler and workers for SkillGrow; see docs/cluster.md. This has never been run.
# Build the repository's Dockerfile, push it, and put its name in place of registry.example/skillgrow.
apiVersion: v1
kind: Service
metadata: {name: skillgrow-scheduler}
spec:
  selector: {app: skillgrow, role: scheduler}
  ports: [{port: 8786}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: skillgrow-scheduler}
spec:
  selector: {matchLabels: {app: skillgrow, role: scheduler}}
  template:
    metadata: {labels: {app: skillgrow, role: scheduler}}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: scheduler
          image: registry.example/skillgrow
          command: [dask, scheduler, --no-dashboard]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: skillgrow-worker}
spec:
  replicas: 16
  selector: {matchLabels: {app: skillgrow, role: worker}}
  template:
    metadata: {labels: {app: skillgrow, role: worker}}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: worker
          image: registry.example/skillgrow
          command: [dask, worker, "tcp://skillgrow-scheduler:8786", --nthreads, "1"]
          resources: {limits: {cpu: "1", memory: 4Gi}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: skillgrow}
spec:
  podSelector: {matchLabels: {app: skillgrow}}
  ingress: [{from: [{podSelector: {matchLabels: {app: skillgrow}}}]}]
