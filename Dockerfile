FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/blackjack uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.13-slim
RUN useradd --uid 10001 dealer && install -d -o dealer -m 700 /data
COPY --from=build /opt/blackjack /opt/blackjack
ENV PATH=/opt/blackjack/bin:$PATH BLACKJACK_DATABASE=/data/blackjack.db
USER 10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["blackjack-dealer"]
CMD ["run"]
