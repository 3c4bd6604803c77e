# Two unchanged Java images, with rings between them. See docs/guides/containers.md.
#
# In the unpacked tarball:
#   SERVER_IMAGE=my-server CLIENT_IMAGE=my-client docker compose -f config/examples/containers/compose.yaml up
name: ringway-example

x-hardened: &hardened
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-accelerated: &accelerated
  <<: *hardened
  depends_on:
    ringway:
      condition: service_completed_successfully
  environment:
    # This replaces any JAVA_TOOL_OPTIONS of the image's, so add those here.
    JAVA_TOOL_OPTIONS: -Dio.ringway.launched=true -javaagent:/opt/ringway/lib/ringway.jar
    # Everyone may write to this folder, so Ringway uses it only if it is named.
    RINGWAY_RENDEZVOUS_DIR: /run/ringway
    # Each end must list the other's uid, unless they are the same.
    RINGWAY_TRUST_UIDS: "10001,10002"
    RINGWAY_STATS_DIR: /run/ringway-stats
  volumes:
    - ringway:/opt/ringway:ro
    - rendezvous:/run/ringway
    - stats:/run/ringway-stats
  # For the application. Ringway needs no temp folder.
  tmpfs: [/tmp]

services:
  # Copies Ringway to its volume, and exits. A new volume is root's.
  ringway:
    <<: *hardened
    image: ringway:0.1.0
    pull_policy: build
    build:
      context: ../../..
      dockerfile: config/examples/containers/Dockerfile
    user: "0:0"
    network_mode: none
    volumes:
      - ringway:/mnt/ringway

  # To keep an image's own user, drop "user" and put that uid in RINGWAY_TRUST_UIDS. 65534 will not do.
  server:
    <<: *accelerated
    image: ${SERVER_IMAGE:?name the image of a Java server}
    user: "10001:10001"

  client:
    <<: *accelerated
    image: ${CLIENT_IMAGE:?name the image of its Java client}
    user: "10002:10002"

  # Optional: Prometheus metrics for all of them. It needs the capability to read every user's files.
  metrics:
    <<: *hardened
    image: ringway:0.1.0
    pull_policy: never
    depends_on:
      ringway:
        condition: service_completed_successfully
    user: "0:0"
    cap_add: [DAC_READ_SEARCH]
    command: [/opt/ringway/bin/ringway-stats, serve, --dir, /run/ringway-stats, --bind, 0.0.0.0]
    ports: ["127.0.0.1:19464:19464"]
    volumes:
      - stats:/run/ringway-stats:ro

volumes:
  ringway:
  # A plain named volume is root's, with mode 0755, so no other user could write to these two.
  rendezvous:
    driver_opts: {type: tmpfs, device: tmpfs, o: "mode=1777,size=1m"}
  stats:
    driver_opts: {type: tmpfs, device: tmpfs, o: "mode=1777,size=256m"}
