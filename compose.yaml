# Countersign on PostgreSQL. Put the two secrets in a .env file beside this one, and keep a copy of it:
#   printf 'POSTGRES_PASSWORD=%s\nSTRAZA_MASTER_KEY=%s\n' $(openssl rand -hex 16) $(openssl rand -hex 32) > .env
# `docker compose up` then prints the link that creates the first admin.
services:
  countersign:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 15s
    ports: ["127.0.0.1:8420:8420"]
    environment:
      STRAZA_DATABASE_URL: postgresql://countersign:${POSTGRES_PASSWORD:?set it in .env}@postgres/countersign
      STRAZA_MASTER_KEY: ${STRAZA_MASTER_KEY:?set it in .env}
      STRAZA_SERVER_PUBLIC_URL: ${STRAZA_SERVER_PUBLIC_URL:-http://localhost:8420}
    volumes: ["countersign:/data"]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "countersign"]
      interval: 2s
      retries: 30

volumes:
  countersign:
  postgres:
