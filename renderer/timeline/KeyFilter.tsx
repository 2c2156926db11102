import { Command } from 'cmdk';
import { ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { shorten } from '../../shared/base/words';
import { SKIP, useQuery } from '../state/query';
import { useView } from '../state/view';
import { Button } from '../ui/Button';
import { Popover } from '../ui/Menu';

const FAULTS = { absent: 'is not at this node', unkeyed: 'no keys here: all rows' };

export function KeyFilter({ node }: { node: string }): ReactNode {
  const key = useView((view) => view.key);
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState('');
  const keys = useQuery('keys', open ? { node, search } : SKIP);
  const fault = useQuery('filterFault', key === undefined ? SKIP : { node, key });
  const choose = (chosen: string | undefined): void => {
    useView.setState({ key: chosen });
    setOpen(false);
  };
  const trigger = (
    <Button look={key === undefined ? 'quiet' : 'plain'} title="Filter by key">
      {key === undefined ? 'All keys' : `Key ${shorten(key, 14)}`}
      {fault && <span className="tone-late">{FAULTS[fault]}</span>} <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <Popover label="Filter by key" trigger={trigger} align="end" open={open} onOpenChange={setOpen}>
      <Command label="Find a key" shouldFilter={false} className="timeline-keys">
        <Command.Input className="input" placeholder="Find a key" value={search} onValueChange={setSearch} />
        <Command.List>
          {search === '' && (
            <Command.Item className="menu-item" onSelect={() => choose(undefined)}>
              All keys
            </Command.Item>
          )}
          {keys?.map((each, index) => (
            <Command.Item key={each} value={`${index}`} className="menu-item" onSelect={() => choose(each)}>
              <span className="truncate">{each}</span>
            </Command.Item>
          ))}
          <Command.Empty className="faint">No such key at this node.</Command.Empty>
        </Command.List>
      </Command>
    </Popover>
  );
}
