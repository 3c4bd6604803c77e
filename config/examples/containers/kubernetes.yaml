# Two unchanged Java images in separate pods, with rings between them. See docs/guides/containers.md.
#
# Build ringway:0.1.0 from the Dockerfile beside this file, push it, and put its name and those of
# your own images below. The namespace must allow hostPath volumes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
spec:
  selector:
    matchLabels:
      app: server
  template:
    metadata:
      labels:
        app: server
    spec:
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        # The image's own command copies Ringway to the volume.
        - name: ringway
          image: ringway:0.1.0
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: ringway
              mountPath: /mnt/ringway
        # A new hostPath is root's, with mode 0755, and fsGroup does not apply to it.
        - name: open-folders
          image: ringway:0.1.0
          command: [chmod, "1777", /run/ringway, /run/ringway-stats]
          securityContext:
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: rendezvous
              mountPath: /run/ringway
            - name: stats
              mountPath: /run/ringway-stats
      containers:
        - name: server
          image: my-server:1.0
          ports:
            - containerPort: 8080
          env:
            # This replaces any JAVA_TOOL_OPTIONS of the image's, so add those here.
            - name: JAVA_TOOL_OPTIONS
              value: -Dio.ringway.launched=true -javaagent:/opt/ringway/lib/ringway.jar
            # Everyone may write to this folder, so Ringway uses it only if it is named.
            - name: RINGWAY_RENDEZVOUS_DIR
              value: /run/ringway
            # Each end must list the other's uid, unless they are the same. 65534 will not do.
            - name: RINGWAY_TRUST_UIDS
              value: 10001,10002
            - name: RINGWAY_STATS_DIR
              value: /run/ringway-stats
          securityContext:
            runAsUser: 10001
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: ringway
              mountPath: /opt/ringway
              readOnly: true
            - name: rendezvous
              mountPath: /run/ringway
            - name: stats
              mountPath: /run/ringway-stats
            # For the application. Ringway needs no temp folder.
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: ringway
          emptyDir: {}
        - name: tmp
          emptyDir: {}
        # An emptyDir belongs to one pod, so two pods can meet only in a folder of the node's.
        - name: rendezvous
          hostPath:
            path: /run/ringway-example/rendezvous
            type: DirectoryOrCreate
        - name: stats
          hostPath:
            path: /run/ringway-example/stats
            type: DirectoryOrCreate
---
apiVersion: v1
kind: Service
metadata:
  name: server
spec:
  selector:
    app: server
  ports:
    - port: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: client
spec:
  selector:
    matchLabels:
      app: client
  template:
    metadata:
      labels:
        app: client
    spec:
      # Only pods on one node get rings.
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app: server
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        - name: ringway
          image: ringway:0.1.0
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: ringway
              mountPath: /mnt/ringway
        - name: open-folders
          image: ringway:0.1.0
          command: [chmod, "1777", /run/ringway, /run/ringway-stats]
          securityContext:
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: rendezvous
              mountPath: /run/ringway
            - name: stats
              mountPath: /run/ringway-stats
      containers:
        - name: client
          image: my-client:1.0
          env:
            - name: JAVA_TOOL_OPTIONS
              value: -Dio.ringway.launched=true -javaagent:/opt/ringway/lib/ringway.jar
            - name: RINGWAY_RENDEZVOUS_DIR
              value: /run/ringway
            - name: RINGWAY_TRUST_UIDS
              value: 10001,10002
            - name: RINGWAY_STATS_DIR
              value: /run/ringway-stats
          securityContext:
            runAsUser: 10002
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: ringway
              mountPath: /opt/ringway
              readOnly: true
            - name: rendezvous
              mountPath: /run/ringway
            - name: stats
              mountPath: /run/ringway-stats
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: ringway
          emptyDir: {}
        - name: tmp
          emptyDir: {}
        - name: rendezvous
          hostPath:
            path: /run/ringway-example/rendezvous
            type: DirectoryOrCreate
        - name: stats
          hostPath:
            path: /run/ringway-example/stats
            type: DirectoryOrCreate
---
# Optional: Prometheus metrics for all of a node's pods, with no authentication.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: ringway-metrics
spec:
  selector:
    matchLabels:
      app: ringway-metrics
  template:
    metadata:
      labels:
        app: ringway-metrics
    spec:
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: metrics
          image: ringway:0.1.0
          command: [/opt/ringway/bin/ringway-stats, serve, --dir, /run/ringway-stats, --bind, 0.0.0.0]
          ports:
            - name: metrics
              containerPort: 19464
          # It needs the capability to read every user's files.
          securityContext:
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [DAC_READ_SEARCH]
          volumeMounts:
            - name: stats
              mountPath: /run/ringway-stats
              readOnly: true
      volumes:
        - name: stats
          hostPath:
            path: /run/ringway-example/stats
            type: DirectoryOrCreate
