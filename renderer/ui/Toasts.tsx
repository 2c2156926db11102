import { CircleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Problem } from '../../shared/base/problem';
import { problemInWords } from '../../shared/graph/problem-words';
import { Button, IconButton } from './Button';

interface Action {
  title: string;
  /** Tells it from another button with that title. */
  label?: string;
  run(): unknown;
}

interface Toast {
  text: string;
  problem: boolean;
  action?: Action;
}

const SHOWN_FOR = 4000;
const OFFERED_FOR = 10_000;
const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function remove(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== toast) }));
}

function add(toast: Toast): void {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ text }) => text !== toast.text).slice(-2), toast],
  }));
}

/** A short note that goes away by itself. Gives the function that takes it away sooner. */
export function tell(text: string, action?: Action): () => void {
  const toast = { text, problem: false, action };
  add(toast);
  setTimeout(() => remove(toast), action ? OFFERED_FOR : SHOWN_FOR);
  return () => remove(toast);
}

/** A problem stays until it is dismissed. */
export function tellProblem(problem: Problem): () => void {
  const toast = { text: problemInWords(problem), problem: true };
  add(toast);
  return () => remove(toast);
}

export function Toasts(): ReactNode {
  return (
    <div className="toasts" aria-live="polite">
      {useToasts((state) => state.toasts).map((toast) => (
        <div
          key={toast.text}
          className={`floating toast ${toast.problem ? 'toast-problem' : ''}`}
          role={toast.problem ? 'alert' : undefined}
        >
          {toast.problem && <CircleAlert aria-hidden className="tone-dropped" />}
          {toast.text}
          {toast.action && (
            <Button
              aria-label={toast.action.label}
              onClick={() => {
                remove(toast);
                toast.action!.run();
              }}
            >
              {toast.action.title}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => remove(toast)} />
        </div>
      ))}
    </div>
  );
}
