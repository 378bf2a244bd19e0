# Copy .env.example to .env, put the token in it, and run: docker compose up -d --build
# docs/hosting.md says how to turn PostgreSQL on.
name: blackjack-dealer

services:
  bot:
    build: .
    env_file: .env
    restart: unless-stopped
    volumes:
      - blackjack:/data
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  postgres:
    profiles: [postgres]
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: dealer
      POSTGRES_DB: casino
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username dealer --dbname casino
      interval: 5s
      start_period: 1m

volumes:
  blackjack:
    name: blackjack # the same as with `docker run -v blackjack:/data`
  postgres:
