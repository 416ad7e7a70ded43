"""OpenAI's files and batches, as an answer for `tests.loopback.serve`."""

import email
import json
import time

from tests.loopback import Raw, Request, as_json, completion, error


class BatchServer:
    def __init__(self, model):
        self.model = model
        self.files, self.batches, self.live, self.batched = {}, [], [], []
        self.endings = []
        """For the first batches: a status, and how many requests are done by then."""
        self.after = lambda request, response: response
        self.ready = lambda: True

    def __call__(self, request):
        return self.after(request, self._route(request))

    def _route(self, request):
        match request.method, *request.path.partition("?")[0].strip("/").split("/"):
            case "POST", "chat", "completions":
                self.live.append(request)
                return self.model(request)
            case "POST", "files":
                head = f"Content-Type: {request.headers['content-type']}\n\n".encode()
                parts = email.message_from_bytes(head + request.content).get_payload()
                form = {part.get_param("name", header="content-disposition"): part for part in parts}
                assert (
                    form["purpose"].get_payload() == "batch" and form["file"].get_filename()[-6:] == ".jsonl"
                )
                return as_json({"id": self._keep(form["file"].get_payload(decode=True))})
            case "GET", "files", id, "content":
                return Raw(200, self.files[id], {"Content-Type": "application/octet-stream"})
            case "DELETE", "files", id:
                self.files[id] = None
                return as_json({"id": id, "deleted": True})
            case "POST", "batches":
                batch = {
                    "id": f"batch_{len(self.batches)}",
                    "status": "validating",
                    "created_at": time.time(),
                }
                self.batches.append(batch | request.body)
                return as_json(self.batches[-1])
            case "GET", "batches":
                return as_json({"data": self.batches[::-1], "has_more": False})
            case "GET", "batches", id if int(id[6:]) < len(self.batches):
                return as_json(self._advance(self.batches[int(id[6:])]))
        return error(404, "Not found")

    def _keep(self, content):
        self.files[id := f"file-{len(self.files)}"] = content
        return id

    def _advance(self, batch):
        if batch["status"] == "validating":
            batch["status"] = "in_progress"
        elif batch["status"] == "in_progress" and self.ready():
            batch["status"], done = self.endings.pop(0) if self.endings else ("completed", None)
            lines = [json.loads(line) for line in self.files[batch["input_file_id"]].splitlines()]
            assert len({line["custom_id"] for line in lines}) == len(lines)
            assert {(line["method"], line["url"]) for line in lines} == {("POST", batch["endpoint"])}
            results = {"output_file_id": [], "error_file_id": []}
            for number, line in enumerate(lines):
                result = {
                    "custom_id": line["custom_id"],
                    "response": None,
                    "error": {"code": "batch_expired"},
                }
                if done is None or number < done:
                    result |= {
                        "response": self._respond(Request(line["url"], {}, line["body"])),
                        "error": None,
                    }
                worked = result["response"] and result["response"]["status_code"] == 200
                results["output_file_id" if worked else "error_file_id"].insert(0, json.dumps(result))
            if batch["status"] == "failed":
                batch["errors"] = {"data": [{"message": "Enqueued token limit reached"}]}
            else:
                batch |= {
                    name: self._keep("\n".join(rows).encode()) for name, rows in results.items() if rows
                }
        return batch

    def _respond(self, request):
        self.batched.append(request)
        answer = self.model(request)
        if isinstance(answer, Raw):
            return {"status_code": answer.status, "body": json.loads(answer.body)}
        return {"status_code": 200, "body": completion(request, answer)}
