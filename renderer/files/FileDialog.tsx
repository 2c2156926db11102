import { ArrowUp, File, Folder as FolderIcon, House } from 'lucide-react';
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { problemInWords } from '../../shared/graph/problem-words';
import type { FileRequest, Folder } from '../../shared/protocol/host';
import { host } from '../state/host';
import { Button, IconButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { confirm } from './ask';
import './files.css';
import { folderOf, hasExtension, isAbsolute, typedName, within } from './paths';

const MAX_LISTED = 300;

type Found = { folder: Folder } | { file: string; exists: boolean } | { problem: string };

/** What a name, or a path that was typed or pasted, stands for. */
async function find(typed: string, here: Folder | undefined): Promise<Found> {
  const path = isAbsolute(typed) || !here ? typed : within(here, typed);
  const name = typedName(path);
  const namesFolder = ['', '.', '..'].includes(name) || path === '~';
  const above = await host.listFolder(namesFolder ? path : folderOf(path) || '.');
  if (above.status !== 'done') {
    return { problem: above.status === 'refused' ? problemInWords(above.problems[0]!) : '' };
  }
  if (namesFolder) return { folder: above.value };
  const file = within(above.value, name);
  const listed = await host.listFolder(file);
  if (listed.status === 'done' && listed.value.path === file) return { folder: listed.value };
  return { file, exists: listed.status === 'done' };
}

async function firstFolder({ mode, near }: FileRequest): Promise<Folder | undefined> {
  for (const path of [mode === 'open' ? near : undefined, near && folderOf(near), '.']) {
    const listed = path ? await host.listFolder(path) : undefined;
    if (listed?.status === 'done') return listed.value;
  }
  return undefined;
}

function sizeText(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

/** A button that makes the file instead. The system's own dialog has no room for one. */
export interface OtherWay {
  title: string;
  make: () => Promise<string | undefined>;
}

/** The host's files, for a browser, whose own dialog tells no paths. */
export function FileDialog({
  request,
  otherWay,
  close,
}: {
  request: FileRequest;
  otherWay?: OtherWay;
  close: (path?: string) => void;
}): ReactNode {
  const saving = request.mode !== 'open';
  const forFolder = request.mode === 'folder';
  const [folder, setFolder] = useState<Folder>();
  const [text, setText] = useState(saving ? typedName(request.near ?? '') : '');
  const [active, setActive] = useState(-1);
  const [allFiles, setAllFiles] = useState(false);
  const [problem, setProblem] = useState('');
  const field = useRef<HTMLInputElement>(null);
  const id = useId();

  useEffect(() => {
    void firstFolder(request).then((first) => setFolder((now) => now ?? first));
  }, [request]);

  const sought = saving ? '' : text.trim().toLowerCase();
  const matching = (folder?.entries ?? []).filter(
    (entry) =>
      (entry.folder || (!forFolder && (allFiles || hasExtension(entry.name, request.extensions)))) &&
      entry.name.toLowerCase().includes(sought),
  );
  const entries = matching.slice(0, MAX_LISTED);

  async function choose(typed: string, fromField = false): Promise<void> {
    const here = folder ?? (await firstFolder(request));
    let found = await find(typed, here);
    const [extension] = request.extensions;
    if ('file' in found && saving && !hasExtension(found.file, request.extensions)) {
      found = await find(`${found.file}.${extension}`, here);
    }
    field.current?.focus();
    if ('problem' in found) return setProblem(found.problem);
    if ('folder' in found) {
      if (forFolder && fromField) return close(found.folder.path);
      setFolder(found.folder);
      setActive(-1);
      setProblem('');
      if (!saving || forFolder) setText('');
      else if (fromField) setText(typedName(request.near ?? ''));
      return;
    }
    if (!saving) return found.exists ? close(found.file) : setProblem(`There is no file ${found.file}.`);
    if (forFolder)
      return found.exists ? setProblem(`${found.file} is a file, not a folder.`) : close(found.file);
    const warning = `${found.file} exists already. Replacing it overwrites what it holds.`;
    if (!found.exists || (await confirm(`Replace ${typedName(found.file)}?`, warning, 'Replace')))
      close(found.file);
  }

  function submit(): void {
    // Windows puts quotes around a copied path.
    const typed = text.trim().replace(/^"(.*)"$/, '$1');
    if (entries[active]) void choose(entries[active].path);
    else if (typed || forFolder) void choose(typed || '.', true);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') submit();
    else if (event.key === 'ArrowDown') setActive(Math.min(entries.length - 1, active + 1));
    else if (event.key === 'ArrowUp') setActive(Math.max(-1, active - 1));
    else return;
    event.preventDefault();
  }

  return (
    <Dialog
      title={request.title}
      width={600}
      footer={
        <>
          {request.extensions.length > 0 && (
            <label className="files-all">
              <input
                type="checkbox"
                checked={allFiles}
                onChange={(event) => setAllFiles(event.target.checked)}
              />
              Show all files
            </label>
          )}
          {otherWay && (
            <Button
              className="files-other-way"
              onClick={() => void otherWay.make().then((path) => path && close(path))}
            >
              {otherWay.title}
            </Button>
          )}
          <Button onClick={() => close()}>Cancel</Button>
          {request.orFolder && (
            <Button
              disabled={!folder || text.trim() !== ''}
              title="Reads all of its files as the parts of one"
              onClick={() => close(folder!.path)}
            >
              Read this folder
            </Button>
          )}
          <Button look="primary" disabled={!text.trim() && !entries[active] && !forFolder} onClick={submit}>
            {!saving || entries[active]?.folder
              ? 'Open'
              : forFolder && !text.trim()
                ? 'Use this folder'
                : 'Save'}
          </Button>
        </>
      }
    >
      <input
        ref={field}
        className="input files-field"
        role="combobox"
        aria-label="File name or path"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={entries[active] && `${id}-${active}`}
        aria-invalid={problem !== ''}
        placeholder={forFolder ? 'Name a new folder, or use the one below' : 'Type a name, or paste a path'}
        spellCheck={false}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setActive(-1);
          setProblem('');
        }}
        onKeyDown={onKeyDown}
      />
      {problem && (
        <p role="alert" className="files-problem">
          {problem}
        </p>
      )}
      <div className="files-browser">
        <div className="files-place">
          <IconButton
            icon={ArrowUp}
            label="Parent folder"
            disabled={!folder?.parent}
            onClick={() => void choose('..')}
          />
          <IconButton icon={House} label="Home folder" onClick={() => void choose('~')} />
          <span className="truncate" title={folder?.path}>
            <bdi>{folder?.path}</bdi>
          </span>
        </div>
        <div className="files-list" id={id} role="listbox" aria-label="Files">
          {entries.map((entry, index) => (
            <button
              key={entry.name}
              ref={index === active ? (row) => row?.scrollIntoView({ block: 'nearest' }) : undefined}
              type="button"
              id={`${id}-${index}`}
              className="menu-item"
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              data-selected={index === active}
              onClick={(event) => {
                // The second click of a double click must not land in the folder that the first opened.
                if (entry.folder) return event.detail > 1 ? undefined : void choose(entry.path);
                if (event.detail > 1 && index === active) return void choose(entry.path);
                setActive(index);
                if (saving) setText(entry.name);
                field.current?.focus();
              }}
            >
              {entry.folder ? <FolderIcon aria-hidden /> : <File aria-hidden className="faint" />}
              <span className="truncate" title={entry.name}>
                {entry.name}
              </span>
              {!entry.folder && <span className="menu-hint numeric">{sizeText(entry.bytes)}</span>}
            </button>
          ))}
        </div>
        {folder && (entries.length === 0 || matching.length > MAX_LISTED) && (
          <p className="files-note faint">
            {entries.length > 0
              ? `Only the first ${MAX_LISTED} are listed. Type a name to find another.`
              : folderOf(sought)
                ? 'Press Enter to go to this path.'
                : forFolder
                  ? 'No folders here.'
                  : 'No matching files here.'}
          </p>
        )}
      </div>
    </Dialog>
  );
}
