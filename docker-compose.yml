# docker compose up --detach --scale worker=4
# docker compose exec coordinator gamesweep submit staircase dawson --to 40 --wait

x-gamesweep: &gamesweep
  build:
    context: .
    # Taken from the environment, if they are set there.
    args: [BUILD_IMAGE, RUN_IMAGE]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  coordinator:
    <<: *gamesweep
    command: serve --listen 0.0.0.0:7431 --advertise coordinator --dashboard 0.0.0.0:8080
    restart: unless-stopped
    ports: ["127.0.0.1:${DASHBOARD_PORT:-8080}:8080"]
    volumes: ["store:/data"]
    healthcheck:
      test: [CMD, gamesweep, status, --access, gamesweep-store/reader.json]
      interval: 5s
      timeout: 30s
      start_period: 5m

  # Hands the workers their one file, so that they never see the store and its other secrets.
  access:
    <<: *gamesweep
    entrypoint: [cp, -f, gamesweep-store/worker.json]
    command: [/access/worker.json]
    network_mode: none
    volumes: ["store:/data:ro", "access:/access"]
    depends_on:
      coordinator: { condition: service_healthy }

  worker:
    <<: *gamesweep
    command: work --access /access/worker.json
    restart: unless-stopped
    # A worker takes its threads and memory from these.
    cpus: ${WORKER_CPUS:-1}
    mem_limit: ${WORKER_MEMORY:-2g}
    volumes: ["access:/access:ro"]
    depends_on:
      access: { condition: service_completed_successfully }

volumes:
  store:
  access:
