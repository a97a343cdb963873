// The API's reference, drawn from its OpenAPI description.

import { call } from "./api.js";
import { byId, fill, html } from "./dom.js";

export async function showReference() {
  const { paths, components } = await call("GET", "openapi.json");
  const named = (schema) => schema.$ref && components.schemas[schema.$ref.split("/").pop()];

  function endpoint(path, method, { description, parameters = [], requestBody, responses }) {
    const body = requestBody ? named(requestBody.content["application/json"].schema) : { properties: {} };
    const inputs = [
      ...parameters.map(({ name, schema, required }) => [name, schema, required]),
      ...Object.entries(body.properties).map(([name, schema]) => [name, schema, body.required.includes(name)]),
    ];
    const answer = Object.values(responses)[0].content?.["application/json"].schema;
    const fields = answer && named(answer.items ?? answer)?.properties;
    return html("article.card.endpoint",
      html("h2", html("span.pill", method.toUpperCase()), " ", html("code", path)),
      html("p", description),
      inputs.length > 0 && html("table", inputs.map(inputRow)),
      fields && html("p.quiet", answer.items ? "Answers with a list of " : "Answers with ",
        html("code", `{${Object.keys(fields).join(", ")}}`)));
  }

  const example = `curl ${new URL("api/tag", location.href)} --json '{"text": "She paid it into the bank."}'`;
  fill(byId("view-api"),
    html("div.card.endpoint", html("h2", "JSON API"),
      html("p", "This page uses nothing else. ", html("a", { href: "api/openapi.json" }, "openapi.json"), " describes it in full."),
      html("pre", example)),
    Object.entries(paths).map(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => endpoint(path, method, operation))));
}

function inputRow([name, schema, required]) {
  const usual = required ? "required" : String(schema.default ?? "") || "optional";
  return html("tr", html("td", html("code", name)), html("td.quiet", usual), html("td", schema.description));
}
