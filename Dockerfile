ARG BASE=python:3.13-slim

FROM ${BASE} AS build
COPY pyproject.toml README.md /source/
COPY mockagent /source/mockagent
COPY scenarios /source/scenarios
RUN python3 -m venv /opt/mockagent && /opt/mockagent/bin/pip install --no-cache-dir "/source[grpc,signing,tls]"

FROM ${BASE}
COPY --from=build /opt/mockagent /opt/mockagent
RUN useradd --uid 10001 --no-create-home mockagent && mkdir /scenarios
USER 10001
WORKDIR /scenarios
# Variables and not CMD arguments, so that `docker run IMAGE serve full` keeps them.
ENV PATH=/opt/mockagent/bin:/usr/local/bin:/usr/bin:/bin \
    MOCKAGENT_HOST=0.0.0.0 \
    MOCKAGENT_PORT=9999 \
    MOCKAGENT_GRPC_PORT=50051 \
    MOCKAGENT_SCENARIOS=/scenarios \
    MOCKAGENT_WEBHOOK_HOSTS=private
EXPOSE 9999 50051
HEALTHCHECK --interval=5s --timeout=3s --start-period=10s CMD ["python3", "-c", "import http.client, os; port = os.environ['MOCKAGENT_PORT']; c = http.client.HTTPConnection('127.0.0.1', int(port) if port.isdigit() else 9999); c.request('GET', '/_mock/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["mockagent"]
CMD ["serve"]
