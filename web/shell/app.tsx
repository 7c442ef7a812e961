import { useQuery } from '@tanstack/react-query';
import { Loading } from '../parts/states.tsx';
import { callerQuery } from '../service/queries.ts';
import { CurrentPage } from './routes.tsx';
import { Shell } from './shell.tsx';
import { SignIn } from './sign-in.tsx';

export function App() {
  const { data: caller, error, isLoading } = useQuery(callerQuery);
  if (isLoading) return <Loading />;
  if (error || !caller) return <SignIn refusal={error} />;
  return (
    <Shell caller={caller}>
      <CurrentPage caller={caller} />
    </Shell>
  );
}
