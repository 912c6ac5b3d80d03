# docs/administrators.md says what to put in .env.
name: pageimprover

x-application: &application
  build: .
  restart: unless-stopped
  init: true
  environment:
    PAGEIMPROVER_URL: ${PAGEIMPROVER_URL:?Set it to the address that people will open}
    DATABASE_URL: postgres://pageimprover:${POSTGRES_PASSWORD:?Choose a password}@postgres:5432/pageimprover
    REDIS_URL: redis://:${REDIS_PASSWORD:?Choose a password}@redis:6379/0
    PAGEIMPROVER_BACKUP_TO: ${BACKUP_FOLDER:+/backup}
    PAGEIMPROVER_S3_BUCKET: ${PAGEIMPROVER_S3_BUCKET:-}
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_ENDPOINT_URL:
    AWS_DEFAULT_REGION:
  volumes:
    - data:/data
    - ${BACKUP_FOLDER:-backup}:/backup
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-checked: &checked
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  web:
    <<: *application
    command: [pageimprover, serve, --listen, 0.0.0.0, --port, "8000"]
    ports: ["${WEB_PORT:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *checked
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]

  worker:
    <<: *application
    command: [pageimprover, worker]
    healthcheck:
      <<: *checked
      test: [CMD, pageimprover, alive, cpu]

  scheduler:
    <<: *application
    command: [pageimprover, scheduler]
    healthcheck:
      <<: *checked
      test: [CMD, pageimprover, alive, scheduler]

  gpu-worker:
    <<: *application
    profiles: [gpu]
    build:
      context: .
      args: {PAGEIMPROVER_CUDA: "1"}
    command: [pageimprover, worker, --gpu]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
    healthcheck:
      <<: *checked
      test: [CMD, pageimprover, alive, gpu]

  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: pageimprover
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, pageimprover]
      interval: 5s

  # It holds only wake-up calls, so it keeps nothing.
  redis:
    image: redis:7.2
    user: redis
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep PONG]
      interval: 5s

  s3:
    image: chrislusf/seaweedfs:4.18
    profiles: [s3]
    user: seaweed
    restart: unless-stopped
    # Without a key it would let anyone in. Only its S3 port faces the other containers.
    entrypoint: [sh, -c]
    command:
      - >-
        : "$${AWS_ACCESS_KEY_ID:?}" "$${AWS_SECRET_ACCESS_KEY:?}";
        exec weed server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -volume.max=0
        -master.telemetry=false -s3 -s3.ip.bind=0.0.0.0 -s3.port=8333 -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
    volumes: [objects:/data]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 10s

volumes:
  data:
  database:
  objects:
  backup:
