ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit
COPY . .
# The image holds what the tarball holds, with the lockfile's versions. The optional packages serve only the build.
RUN npm pack --pack-destination /tmp \
 && mkdir /app \
 && tar -xzf /tmp/ibid-memory-*.tgz -C /app --strip-components=1 --no-same-owner \
 && cp package-lock.json /app \
 && npm ci --prefix /app --omit=dev --omit=optional --ignore-scripts --no-audit

FROM ${NODE_IMAGE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git tini \
 && rm -rf /var/lib/apt/lists/*
# The program stays root's, so the server cannot change it.
COPY --from=build /app /app
RUN ln -s /app/dist/ibid.cjs /usr/local/bin/ibid \
 && install -d -o node -g node -m 700 /data
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 IBID_DATA_DIR=/data
# The image's user "node", by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.PORT + '/readyz').then((answer) => process.exit(answer.ok ? 0 : 1), () => process.exit(1))"]
# tini passes signals on, and reaps the helpers that a stopped git leaves behind.
ENTRYPOINT ["tini", "--", "ibid"]
CMD ["serve"]
