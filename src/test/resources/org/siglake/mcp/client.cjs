const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const [url, token, calls] = process.argv.slice(2);

async function main() {
  const client = new Client({ name: "test", version: "1" });
  const headers = { Authorization: `Bearer ${token}` };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  const answers = {};
  for (const { name } of (await client.listTools()).tools) {
    const result = await client.callTool({ name, arguments: JSON.parse(calls)[name] });
    answers[name] = JSON.parse(result.content[0].text);
  }
  const [guide] = (await client.listResources()).resources;
  answers.guide = (await client.readResource(guide)).contents[0].text;
  console.log(JSON.stringify(answers));
  await client.close();
}

main();
