"""The blocks that no test here runs, by the reason. Each is a page and some of the block's words."""

NOT_RUN = {
    "It needs Docker.": [
        ("deploy.md", "docker build"),
        ("deploy.md", "FROM "),
        ("deploy.md", "cd deploy/compose"),
        ("deploy.md", "compose run"),
        ("deploy.md", "umask"),
    ],
    "It needs a Kubernetes cluster with machines.": [
        ("deploy.md", "# values.yaml"),
        ("deploy.md", "helm upgrade"),
        ("pods.md", "--computer pod"),
    ],
    "It needs an account with a vendor.": [
        ("acp.md", "npm install"),
        ("engines.md", "npm install"),
        ("oauth.md", "claude mcp add"),
        ("mail-setup.md", "wrangler"),
        ("sign-in.md", "KEYCLOAK"),
        ("sign-in.md", "GOOGLE"),
        ("sign-in.md", "CREWROOM_GITHUB"),
    ],
    "It needs a public name, or a proxy in front.": [
        ("remote-access.md", "caddy"),
        ("admin.md", "TRUSTED_PROXIES"),
    ],
    "It needs another platform or its tools.": [("platforms.md", "bin\\start"), ("phone-apps.md", "npm run")],
    "It needs a person's desktop.": [
        ("desktop.md", "bin/desktop"),
        ("desktop-control.md", "--desktop-control"),
        ("desktop-control.md", "xvfb-run"),
    ],
    "It would change the tests' own environment.": [
        ("browser.md", "pip install"),
        ("cluster.md", "pip install"),
        ("desktop.md", "packaging/build.py"),
    ],
    "It calls real models, or is a timing.": [("bench.md", "bench counting"), ("bench.md", "bench kanban")],
    "tests/web/test_readme.py runs the same command.": [("development.md", "uv build")],
    "Another program reads it or sends it.": [
        ("monitoring.md", "scrape_configs"),
        ("desktop.md", '"version"'),
        ("needs-me.md", "request_continue"),
        ("notifications.md", '"looking"'),
    ],
    "It is a part of the source, or a drawing.": [
        ("architecture.md", "MCP clients"),
        ("architecture.md", "@verb"),
        ("development.md", "export const"),
        ("extending.md", "@inbox.source"),
        ("office.md", "[heading 1]"),
    ],
}
