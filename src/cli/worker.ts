import { worker } from "workerpool";
import { Decoder, Opener, type Request, type Task } from "../input/open.js";

// A thread of the pool. Its decoder keeps its memory from one job to the next.

const decoder = new Decoder();

worker({ open: (task: Task, requests: Request[]) => new Opener(task, decoder).open(requests) });
