# Ibid with PostgreSQL. Settings come from the environment, or from a file named .env beside this one.
name: ibid

services:
  ibid:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy
    # Only this machine by default, for a proxy that terminates TLS.
    ports:
      - "${IBID_LISTEN:-127.0.0.1:3000}:3000"
    volumes:
      - ibid-data:/data
      - "${NODE_EXTRA_CA_CERTS:-/dev/null}:/etc/ibid/authorities.pem:ro"
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      DATABASE_URL: postgres://ibid@postgres:5432/ibid
      # Kept out of the URL, where some characters would need escaping.
      PGPASSWORD: &password "${POSTGRES_PASSWORD:?set it in .env to the output of `openssl rand -hex 32`}"
      IBID_SECRET: "${IBID_SECRET:?set it in .env to the output of `openssl rand -hex 32`, and keep a copy with your backups}"
      IBID_PUBLIC_URL: "${IBID_PUBLIC_URL:?set it in .env to the address at which GitHub and your users reach Ibid, such as https://ibid.example.com}"
      # The rest are passed on if they are set. With no App, `docker compose logs ibid` shows a one-time link to /setup.
      APP_ID:
      PRIVATE_KEY:
      WEBHOOK_SECRET:
      GITHUB_CLIENT_ID:
      GITHUB_CLIENT_SECRET:
      GITHUB_URL:
      GITHUB_API_URL:
      IBID_ALLOWED_ACCOUNTS:
      IBID_ENTERPRISE_OWNERS:
      IBID_OPERATORS:
      IBID_MODEL_TIMEOUT_SECONDS:
      IBID_RATE_LIMIT:
      IBID_GITHUB_WRITES_PER_MINUTE:
      IBID_GITHUB_WRITES_PER_HOUR:
      IBID_GIT_CACHE_MB:
      IBID_DATABASE_CONNECTIONS:
      IBID_METRICS_TOKEN:
      LOG_LEVEL:
      HTTPS_PROXY:
      HTTP_PROXY:
      NO_PROXY:
      https_proxy:
      http_proxy:
      no_proxy:
      # The variable names a file on this machine, which is mounted above.
      NODE_EXTRA_CA_CERTS: "${NODE_EXTRA_CA_CERTS:+/etc/ibid/authorities.pem}"

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    stop_grace_period: 30s
    shm_size: 256mb
    volumes:
      - postgres-data:/var/lib/postgresql/data
    environment:
      POSTGRES_USER: ibid
      POSTGRES_DB: ibid
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP, since the temporary server of the first start answers on the socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=ibid", "--dbname=ibid"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 30s

volumes:
  ibid-data:
  postgres-data:
