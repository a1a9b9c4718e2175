FROM node:20-bookworm AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp && npm install --global --prefix /opt/countersign /tmp/countersign-*.tgz

FROM node:20-bookworm-slim
COPY --from=build /opt/countersign /opt/countersign
RUN install --directory --owner node --mode 700 /data
ENV PATH=/opt/countersign/bin:$PATH STRAZA_LISTEN=0.0.0.0:8420 STRAZA_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 8420
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8420/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
CMD ["straza", "serve"]
