/** A PUT to /api/v1, answered as by `apiClient`. */
export async function put(url, token, path, body) {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${url}/api/v1${path}`, { method: "PUT", headers, body: JSON.stringify(body) });
  return { status: response.status, headers: response.headers, body: await response.json() };
}
