FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/blackjack uv sync --frozen --no-dev --extra postgres --no-editable --compile-bytecode

FROM python:3.13-slim
# The default database is /data/blackjack.db. BLACKJACK_DATABASE stays unset, so that a URL can be given.
RUN useradd --uid 10001 dealer && install -d -o dealer -m 700 /data && ln -s /data /srv/blackjack-dealer
COPY --from=build /opt/blackjack /opt/blackjack
COPY docker-entrypoint.sh /opt/
ENV PATH=/opt/blackjack/bin:$PATH XDG_DATA_HOME=/srv HOME=/data
# Mount a volume here. There is no VOLUME line, since Railway refuses one.
WORKDIR /data
ENTRYPOINT ["sh", "/opt/docker-entrypoint.sh"]
CMD ["run"]
